// One head enlarged: as a matrix, and as lines from queries to keys.

class HeadPanel {
  constructor() {
    this.root = byId("head");
    this.cells = byId("cells");
    this.root.onpointerleave = this.root.onblur = () => this.point({});
    this.cells.onpointermove = (event) => this.hover(event);
    this.cells.onpointerleave = () => (byId("tip").hidden = true);
    onArrows(this.root, (down, right) => this.move(down, right));
  }

  show(matrix, ramp) {
    this.matrix = matrix;
    const { rows, columns } = matrix;
    // Room for the labels and, unless that makes the cells tiny, for the lines beside the matrix.
    const room = this.root.parentElement.clientWidth - 125;
    const beside = Math.floor((room - 340) / columns.length);
    const across = beside >= 12 ? beside : Math.floor(room / columns.length);
    this.cell = Math.max(10, Math.min(30, across, Math.floor((innerHeight - 300) / rows.length)));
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

  hover({ clientX, clientY }) {
    const { left, top } = this.cells.getBoundingClientRect();
    this.point(this.cellAt(Math.floor((clientY - top) / this.cell), Math.floor((clientX - left) / this.cell)));
    const tip = Object.assign(byId("tip"), { hidden: false, textContent: this.matrix.describe(this.focus) });
    Object.assign(tip.style, { left: `${clientX}px`, top: `${clientY}px` });
  }

  move(down, right) {
    const { row, column } = this.focus;
    this.point(this.cellAt((row ?? -1) + down, (column ?? -1) + right));
    byId("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  point(focus) {
    this.focus = focus;
    const { row, column } = focus;
    const middle = (index) => (index + 0.5) * this.cell;
    drawLines(byId("line-links"), this.matrix, focus, (j, i) => `M2 ${middle(j)}L108 ${middle(i)}`);
    markLabels(this.matrix, focus, byId("queries"), byId("keys"));
    markLabels(this.matrix, focus, byId("line-queries"), byId("line-keys"));
    const cursor = Object.assign(byId("cursor"), { hidden: row === undefined || column === undefined });
    Object.assign(cursor.style, { left: `${column * this.cell}px`, top: `${row * this.cell}px` });
    const idle = row === undefined && column === undefined;
    byId("cell-value").value = idle ? "Rows are queries, columns are keys" : this.matrix.describe(focus);
  }
}
