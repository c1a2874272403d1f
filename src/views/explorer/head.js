// One head enlarged, or several overlaid: as a matrix, and as lines from queries to keys.

class HeadPanel {
  // `choose` receives the cell that is clicked.
  constructor(choose) {
    this.root = byId("head");
    this.cells = byId("cells");
    this.root.onpointerleave = this.root.onblur = () => this.point({});
    this.cells.onpointermove = (event) => this.hover(event);
    this.cells.onpointerleave = () => (byId("tip").hidden = true);
    this.cells.onclick = (event) => choose(this.cellUnder(event));
    this.root.onkeydown = ({ key }) => {
      if (key === "Enter" && this.focus.row >= 0 && this.focus.column >= 0) choose(this.focus);
    };
    this.chosen = {}; // where the arrows start
    onArrows(this.root, (down, right) => this.move(down, right));
  }

  show(heads, ramp) {
    this.heads = heads;
    const matrix = (this.matrix = Matrix.mean(heads));
    const { rows, columns } = matrix;
    // Room for the labels and, unless that makes the cells tiny, for the lines beside the matrix.
    const room = this.root.parentElement.clientWidth - 125;
    const beside = Math.floor((room - 290) / columns.length);
    const across = beside >= 12 ? beside : Math.floor(room / columns.length);
    byId("lines").hidden = beside < 12 && heads.length === 1;
    this.cell = Math.max(10, Math.min(30, across, Math.max(14, Math.floor((innerHeight - 260) / rows.length))));
    this.root.style.setProperty("--cell", `${this.cell}px`);
    this.cells.style.width = `${columns.length * this.cell}px`;
    byId("line-links").style.height = `${Math.max(rows.length, columns.length) * this.cell}px`;
    for (const id of ["queries", "line-queries"]) fillTokens(byId(id), rows, (row) => this.point({ row }));
    for (const id of ["keys", "line-keys"]) fillTokens(byId(id), columns, (column) => this.point({ column }));
    paintMatrix(this.cells.querySelector("canvas"), matrix, ramp);
    this.point({});
  }

  cellAt(row, column) {
    return { row: clamp(row, this.matrix.rows.length), column: clamp(column, this.matrix.columns.length) };
  }

  cellUnder({ clientX, clientY }) {
    const { left, top } = this.cells.getBoundingClientRect();
    return this.cellAt(Math.floor((clientY - top) / this.cell), Math.floor((clientX - left) / this.cell));
  }

  // Puts one of the two frames on a cell, or hides it.
  frame(id, { row, column }) {
    const frame = Object.assign(byId(id), { hidden: !(row >= 0 && column >= 0) });
    Object.assign(frame.style, { left: `${column * this.cell}px`, top: `${row * this.cell}px` });
  }

  hover({ clientX, clientY }) {
    this.point(this.cellUnder({ clientX, clientY }));
    const tip = Object.assign(byId("tip"), { hidden: false, textContent: this.matrix.describe(this.focus) });
    Object.assign(tip.style, { left: `${clientX}px`, top: `${clientY}px` });
  }

  move(down, right) {
    const { row, column } = this.focus.row === undefined ? this.chosen : this.focus;
    this.point(this.cellAt((row ?? -1) + down, (column ?? -1) + right));
    byId("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  point(focus) {
    this.focus = focus;
    const { row, column } = focus;
    const middle = (index) => (index + 0.5) * this.cell;
    byId("line-links").replaceChildren(...this.heads.map((head, index) => {
      const shift = 2.5 * (index - (this.heads.length - 1) / 2); // so that equal lines lie side by side
      const lines = linesFor(head, focus, (j, i) => `M2 ${middle(j) + shift}L78 ${middle(i) + shift}`, 0.02 * this.heads.length);
      lines.style.stroke = headColour(index);
      return lines;
    }));
    markLabels(this.matrix, focus, byId("queries"), byId("keys"));
    markLabels(this.matrix, focus, byId("line-queries"), byId("line-keys"));
    this.frame("cursor", focus);
    const idle = row === undefined && column === undefined;
    byId("cell-value").value = idle ? "Click a cell to see why" : this.matrix.describe(focus);
  }
}
