// The data that explorer.cpp wrote into the page. A sentence's weights are unpacked on first use.

const dataElements = (role) => [...document.querySelectorAll(`script[data-holds="${role}"]`)];
const model = JSON.parse(dataElements("model")[0].textContent);
const sentences = dataElements("sentence").map((element) => JSON.parse(element.textContent));

// `work`, with its last few results kept.
function remembered(work) {
  const results = new Map();
  return (...given) => {
    const key = given.join();
    if (!results.has(key)) results.set(key, work(...given));
    if (results.size > 12) results.delete(results.keys().next().value);
    return results.get(key);
  };
}

// Returns a function that reads the next weight of `text`; see pack_weights().
function unpack(text) {
  let position = 0;
  return () => {
    let units = 0;
    for (let shift = 0; ; shift += 5) {
      const digit = text.charCodeAt(position++) - 63;
      units |= (digit & 31) << shift;
      if (!(digit & 32)) return units / 10000;
    }
  };
}

// Rows of weights under their labels. A causal matrix masks the cells right of its diagonal.
// `weightAt(row, column)` is asked for the others, in order.
class Matrix {
  constructor(rows, columns, causal, weightAt) {
    Object.assign(this, { rows, columns, causal });
    this.weights = new Float32Array(rows.length * columns.length);
    this.forEach((row, column) => (this.weights[row * columns.length + column] = weightAt(row, column)));
  }

  static mean(matrices) {
    const [{ rows, columns, causal }] = matrices;
    return new Matrix(rows, columns, causal, (row, column) =>
      matrices.reduce((total, matrix) => total + matrix.at(row, column), 0) / matrices.length);
  }

  // Without its first rows and columns.
  from([firstRow, firstColumn]) {
    return new Matrix(this.rows.slice(firstRow), this.columns.slice(firstColumn), this.causal,
      (row, column) => this.at(row + firstRow, column + firstColumn));
  }

  masked(row, column) {
    return this.causal && column > row;
  }

  at(row, column) {
    return this.weights[row * this.columns.length + column];
  }

  // Visits the cells that are not masked.
  forEach(visit) {
    for (let row = 0; row < this.rows.length; row++) {
      const end = this.causal ? row + 1 : this.columns.length;
      for (let column = 0; column < end; column++) visit(row, column, this.at(row, column));
    }
  }

  // The strongest cell of a row or of a column, or the cell itself when both are given.
  strongest({ row, column }) {
    if (row !== undefined && column !== undefined) return { row, column };
    const cells = row === undefined
      ? this.rows.map((_, index) => ({ row: index, column }))
      : this.columns.map((_, index) => ({ row, column: index }));
    const weight = (cell) => this.at(cell.row, cell.column);
    return cells.reduce((best, cell) => (weight(cell) > weight(best) ? cell : best));
  }

  describe(focus) {
    const { row, column } = this.strongest(focus);
    const pair = `${this.rows[row]} → ${this.columns[column]}`.replaceAll("▁", "_");
    return `${pair}: ${this.masked(row, column) ? "masked" : this.at(row, column).toFixed(4)}`;
  }
}

function wordMatrix(index) {
  const { targetWords, sourceWords, wordWeights } = sentences[index];
  return new Matrix(targetWords, sourceWords, false, unpack(wordWeights));
}

// The queries and the keys.
function tokensOf(index, kind) {
  const { sourceTokens, targetTokens } = sentences[index];
  return [kind === "encoder" ? sourceTokens : targetTokens, kind === "decoder" ? targetTokens : sourceTokens];
}

// How many of each are the prompt or the start token.
function specialCounts(index, kind) {
  const { promptTokens, targetTokens } = sentences[index];
  const start = Math.min(1, targetTokens.length - 1);
  return [kind === "encoder" ? promptTokens : start, kind === "decoder" ? start : promptTokens];
}

// Every head of one kind: [layer][head].
const headMatrices = remembered((index, kind) => {
  const nextWeight = unpack(dataElements(kind)[index].textContent);
  const head = () => new Matrix(...tokensOf(index, kind), kind === "decoder", nextWeight);
  return Array.from({ length: model.layers[kind] }, () => Array.from({ length: model.heads }, head));
});
