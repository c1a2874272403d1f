// What the parts of the page draw with. The user's text only ever enters through textContent.

const byId = (id) => document.getElementById(id);
const clamp = (number, count) => Math.max(0, Math.min(count - 1, number));
const FAINTEST_LINE = 0.02;

function element(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

// Fills `parent` with a label for each text; pointing at one calls point(its index).
function fillLabels(parent, texts, point) {
  parent.replaceChildren(...texts.map((text, index) =>
    element("div", { className: "label", textContent: text, onpointerenter: () => point(index) })));
}

// A focus is {row}, {column}, both or neither. Its own labels are marked, and those on the other
// side are tinted by their weight.
function markLabels(matrix, focus, rowParent, columnParent) {
  const mark = (parent, current, weightOf) => [...parent.children].forEach((label, index) => {
    label.classList.toggle("current", index === current);
    label.style.setProperty("--weight", weightOf(index));
  });
  const { row, column } = focus;
  mark(rowParent, row, (j) => (row === undefined && column !== undefined ? matrix.at(j, column) : 0));
  mark(columnParent, column, (i) => (row === undefined ? 0 : matrix.at(row, i)));
}

// A line for each weight in the focus, or for every weight when there is none.
function drawLines(svg, matrix, focus, pathOf, faintest = FAINTEST_LINE) {
  const lines = document.createDocumentFragment();
  matrix.forEach((row, column, weight) => {
    const inFocus = focus.row !== undefined ? row === focus.row : (focus.column ?? column) === column;
    if (!inFocus || weight < faintest) return;
    const line = document.createElementNS("http://www.w3.org/2000/svg", "path");
    line.setAttribute("d", pathOf(row, column));
    line.setAttribute("stroke-opacity", 0.05 + 0.85 * weight);
    line.setAttribute("stroke-width", 1 + 1.5 * weight);
    lines.append(line);
  });
  svg.replaceChildren(lines);
}

// 256 pixels along the theme's ramp.
function readRamp() {
  const stops = getComputedStyle(document.documentElement).getPropertyValue("--ramp").split(",");
  const context = element("canvas", { width: 256, height: 1 }).getContext("2d");
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  stops.forEach((stop, index) => gradient.addColorStop(index / (stops.length - 1), stop.trim()));
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return new Uint32Array(context.getImageData(0, 0, 256, 1).data.buffer);
}

// One pixel for each weight. Masked cells stay clear, and show the hatching behind the canvas.
function paintMatrix(canvas, matrix, ramp) {
  canvas.width = matrix.columns.length;
  canvas.height = matrix.rows.length;
  const image = new ImageData(canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  const width = image.width;
  matrix.forEach((row, column, weight) => (pixels[row * width + column] = ramp[Math.round(255 * weight)]));
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// Calls move(down, right) when an arrow key is pressed in `target`.
function onArrows(target, move) {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  target.addEventListener("keydown", (event) => {
    if (!steps[event.key] || event.altKey || event.target.tagName === "SELECT") return;
    event.preventDefault();
    event.stopPropagation();
    move(...steps[event.key]);
  });
}
