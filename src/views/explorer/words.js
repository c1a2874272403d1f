// The two sentences, linked word by word.

// Pointing at a word calls point(its index). A space stands between words only where `text` has one.
function fillWords(parent, text, words, point) {
  let end = 0;
  parent.replaceChildren(...words.flatMap((word, index) => {
    const begin = text.indexOf(word, end);
    const gap = begin > end ? " " : "";
    end = begin + word.length;
    return [gap, label(word, () => point(index))];
  }));
}

class WordsPanel {
  // `choose` receives the link of a word that is clicked.
  constructor(choose) {
    this.root = byId("words");
    this.source = Object.assign(byId("source-words"), { lang: model.from });
    this.target = Object.assign(byId("target-words"), { lang: model.to });
    this.root.onpointerleave = this.root.onblur = () => this.point({});
    this.root.onclick = ({ target }) => {
      if (target.matches(".label") && Object.keys(this.focus).length > 0) choose(this.matrix.strongest(this.focus));
    };
    onArrows(this.root, (down, right) => this.move(down, right));
  }

  show({ source, translation }, matrix) {
    this.matrix = matrix;
    fillWords(this.source, source, matrix.columns, (column) => this.point({ column }));
    fillWords(this.target, translation, matrix.rows, (row) => this.point({ row }));
    // Lines for every word would run through a sentence that wraps.
    this.root.classList.remove("long");
    const wraps = (words) => words.firstElementChild?.offsetTop !== words.lastElementChild?.offsetTop;
    this.long = wraps(this.source) || wraps(this.target);
    this.root.classList.toggle("long", this.long);
    this.point({});
  }

  move(down, right) {
    const { row, column } = this.focus;
    if (this.matrix.rows.length === 0 || this.matrix.columns.length === 0) return;
    if (row === undefined && column === undefined) return this.point({ row: 0 });
    const cell = this.matrix.strongest(this.focus);
    const inTarget = down ? down > 0 : row !== undefined;
    this.point(inTarget
      ? { row: clamp(cell.row + right, this.matrix.rows.length) }
      : { column: clamp(cell.column + right, this.matrix.columns.length) });
  }

  point(focus) {
    this.focus = focus;
    const idle = Object.keys(focus).length === 0;
    const anchor = (words, index, share) => {
      const word = words.children[index];
      return [words.offsetLeft + word.offsetLeft + word.offsetWidth / 2,
              words.offsetTop + word.offsetTop + share * word.offsetHeight];
    };
    const curve = (row, column) => {
      const [x1, y1] = anchor(this.source, column, 1);
      const [x2, y2] = anchor(this.target, row, 0);
      return `M${x1} ${y1}C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`;
    };
    byId("word-links").replaceChildren(linesFor(this.matrix, focus, curve, idle && this.long ? Infinity : 0.08));
    markLabels(this.matrix, focus, this.target, this.source);
    byId("word-value").value = idle ? "Point at a word, or click it" : this.matrix.describe(focus);
  }
}
