// What the parts of the page draw with. The user's text only ever enters through textContent.

const byId = (id) => document.getElementById(id);
const clamp = (number, count) => Math.max(0, Math.min(count - 1, number));
const FAINTEST_LINE = 0.02;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const tokenText = (token) => token.replaceAll("▁", "_");
// As `regard explain` writes it.
const numberText = (number) => (number === -Infinity ? "-∞" : number.toFixed(Math.abs(number) < 1000 ? 3 : 0));

// A share from 0 to 1.
function bar(share) {
  const filled = element("i");
  filled.style.width = `${100 * share}%`;
  return element("span", { className: "bar" }, filled);
}

// A vector as a row of cells, blue above 0 and orange below, in full colour at `largest`.
function strip(numbers, largest = Math.max(...numbers.map(Math.abs))) {
  return element("span", { className: "strip" }, ...numbers.map((number, index) => {
    const cell = element("i", { className: number < 0 ? "negative" : "", title: `${index}: ${numberText(number)}` });
    cell.style.opacity = Math.abs(number) / (largest || 1);
    return cell;
  }));
}

// The tokens that are no words of the sentence say what they are.
const SPECIAL_TOKENS = {
  prompt: "Put before the sentence: the prompt, which tells this model what language to write, or a mark that makes it read a label.",
  start: "The start token. The decoder needs an input before it has written anything.",
  end: "The end mark. It follows the source, and the decoder writes it when it has finished.",
};

function specialKind(index, isSource, position) {
  const { promptTokens, sourceTokens } = sentences[index];
  if (!isSource) return position === 0 ? "start" : null;
  return position < promptTokens ? "prompt" : position === sourceTokens.length - 1 ? "end" : null;
}

function explainSpecial(labels, index, isSource, first = 0) {
  [...labels].forEach((one, offset) => {
    const kind = specialKind(index, isSource, first + offset);
    one.classList.toggle("special", kind !== null);
    if (kind) one.title = SPECIAL_TOKENS[kind];
  });
}

const label = (text, onpointerenter) =>
  element("span", { className: "label", textContent: text, onpointerenter });

// Pointing at a token calls point(its index). The style draws the ▁ that starts a word, faintly.
function fillTokens(parent, tokens, point) {
  parent.replaceChildren(...tokens.map((token, index) => {
    const made = label(token.replace(/^▁/, ""), () => point(index));
    made.classList.toggle("starts-word", token.startsWith("▁"));
    return made;
  }));
}

// A focus is {row}, {column}, both or neither. Its own labels are marked, and those on the other
// side are tinted by their weight.
function markLabels(matrix, focus, rowParent, columnParent) {
  const mark = (parent, current, weightOf) => [...parent.children].forEach((child, index) => {
    child.classList.toggle("current", index === current);
    child.style.setProperty("--weight", weightOf(index));
  });
  const { row, column } = focus;
  mark(rowParent, row, (j) => (row === undefined && column !== undefined ? matrix.at(j, column) : 0));
  mark(columnParent, column, (i) => (row === undefined ? 0 : matrix.at(row, i)));
}

// A line for each weight in the focus, or for every weight when there is none.
function linesFor(matrix, focus, pathOf, faintest = FAINTEST_LINE) {
  const lines = svgElement("g", {});
  matrix.forEach((row, column, weight) => {
    const inFocus = focus.row !== undefined ? row === focus.row : (focus.column ?? column) === column;
    if (!inFocus || weight < faintest) return;
    lines.append(svgElement("path", { d: pathOf(row, column), "stroke-opacity": 0.05 + 0.85 * weight, "stroke-width": 1 + 1.5 * weight }));
  });
  return lines;
}

// Of the heads in an overlay.
const headColour = (index) => `var(--head-${index % 6})`;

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

// One pixel for each weight or, past `most` pixels a side, for the largest of several, so that a
// thin diagonal still shows. Masked cells stay clear, over the hatching behind the canvas.
function paintMatrix(canvas, matrix, ramp, most = Infinity) {
  const [rows, columns] = [matrix.rows.length, matrix.columns.length];
  const [height, width] = [Math.min(rows, most), Math.min(columns, most)];
  const levels = new Int16Array(width * height).fill(-1);
  matrix.forEach((row, column, weight) => {
    const pixel = Math.floor((row * height) / rows) * width + Math.floor((column * width) / columns);
    levels[pixel] = Math.max(levels[pixel], 255 * weight);
  });
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  levels.forEach((level, pixel) => (pixels[pixel] = level < 0 ? 0 : ramp[level]));
  Object.assign(canvas, { width, height }).getContext("2d").putImageData(image, 0, 0);
}

// Calls move(down, right) when an arrow key is pressed in `target`.
function onArrows(target, move) {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  target.addEventListener("keydown", (event) => {
    if (!steps[event.key] || event.altKey || ["SELECT", "INPUT"].includes(event.target.tagName)) return;
    event.preventDefault();
    event.stopPropagation();
    move(...steps[event.key]);
  });
}
