// The page's state, which the address keeps, and what each change of it redraws.

const THUMBNAIL_PIXELS = 32;
const KIND_NOTES = {
  encoder: "Self-attention in the source: each token looks at every token of its own sentence.",
  decoder: "Self-attention in the translation: each token looks at itself and earlier ones. Later ones are masked.",
  cross: "Each token of the translation, as it enters the decoder, looks at the tokens of the source.",
};
const PARTS = [...document.querySelectorAll("main [data-part]")];

// `query` and `key` are the chosen cell's tokens, or -1 for the strongest. `overlay` is "4.1,5.3".
const FIRST_STATE = {
  sentence: 0, part: "attention", ...model.first, query: -1, key: -1, from: "", to: "", step: 0, looks: -1, special: 0, theme: "",
};
const state = { ...FIRST_STATE };
let drawn = {}; // the state that is on the screen
let ramp;

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (state.theme ? state.theme === "dark" : prefersDark.matches);
const overlaid = () => state.overlay.split(",").filter(Boolean);
const hiddenCounts = () => (state.special ? [0, 0] : specialCounts(state.sentence, state.kind));
const wordsPanel = new WordsPanel(({ row, column }) => findHead({ from: `t${row}`, to: `s${column}` }));
const headPanel = new HeadPanel(({ row, column }) => {
  const [firstRow, firstColumn] = hiddenCounts();
  go({ query: row + firstRow, key: column + firstColumn });
  byId("why-vectors").scrollIntoView({ block: "nearest", behavior: "smooth" });
});

// An address may hold anything.
function keepInRange() {
  if (!Object.hasOwn(KIND_NOTES, state.kind)) state.kind = FIRST_STATE.kind;
  if (!PARTS.some(({ dataset }) => dataset.part === state.part)) state.part = FIRST_STATE.part;
  state.sentence = clamp(state.sentence, sentences.length);
  const [queries, keys] = tokensOf(state.sentence, state.kind);
  const layers = model.layers[state.kind];
  state.layer = clamp(state.layer, layers);
  state.head = clamp(state.head, model.heads);
  state.step = clamp(state.step, sentences[state.sentence].targetTokens.length);
  state.looks = clamp(state.looks + 1, model.layers.cross + 1) - 1;
  if (!queries[state.query] || !keys[state.key]) state.query = state.key = -1;
  const isHead = (name) => /^(0|[1-9]\d*)\.(0|[1-9]\d*)$/.test(name) && name.split(".")[0] < layers && name.split(".")[1] < model.heads;
  state.overlay = [...new Set(overlaid().filter(isHead))].join();
  if (state.overlay && !overlaid().includes(`${state.layer}.${state.head}`)) [state.layer, state.head] = overlaid()[0].split(".").map(Number);
  for (const name of ["from", "to"]) state[name] = /^[st]\d+$/.test(state[name]) ? state[name] : "";
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, usual] of Object.entries(FIRST_STATE)) {
    const text = given.get(name) ?? usual;
    state[name] = typeof usual === "number" ? parseInt(text, 10) || 0 : text;
  }
  draw();
}

function go(changes) {
  const differs = (name) => name in changes && changes[name] !== state[name];
  const isNewPlace = ["sentence", "part", "kind"].some(differs); // Back returns to the last
  if (differs("sentence")) Object.assign(state, { from: "", to: "", step: 0, query: -1 });
  if (differs("kind")) Object.assign(state, { query: -1, overlay: "" });
  Object.assign(state, changes);
  draw();
  const fields = Object.entries(state).filter(([name, value]) => value !== FIRST_STATE[name]);
  // A notebook's frame has no address.
  if (location.protocol !== "about:") location[isNewPlace ? "assign" : "replace"](`#${new URLSearchParams(fields)}`.replaceAll("%2C", ","));
}

// The head that is open is the first of an overlay.
function toggleOverlay({ layer, head }, kind = state.kind) {
  const name = `${layer}.${head}`;
  const earlier = kind !== state.kind ? [] : overlaid();
  const names = earlier.includes(name) ? earlier.filter((other) => other !== name) : [...earlier, name];
  const [first, second] = (names[0] ?? name).split(".").map(Number);
  go({ kind, overlay: names.join(), layer: first, head: second });
}

const openHead = (layer, head) => go({ part: "attention", layer, head, overlay: "" });

function thumbnail(matrix, layer, head) {
  const aligns = state.kind === "cross" && model.alignmentHeads.some(([l, h]) => l === layer && h === head);
  const option = element("div", {
    id: `head-${layer}-${head}`,
    className: aligns ? "masked aligner" : "masked",
    title: `Layer ${layer}, head ${head}${aligns ? ": an alignment head" : ""}`,
    onclick: ({ shiftKey }) => {
      if (!shiftKey) return openHead(layer, head);
      if (!state.overlay) state.overlay = `${state.layer}.${state.head}`;
      toggleOverlay({ layer, head });
    },
  });
  option.setAttribute("role", "option");
  paintMatrix(option.appendChild(element("canvas")), matrix.from(hiddenCounts()), ramp, THUMBNAIL_PIXELS);
  return option;
}

function drawGrid(matrices) {
  for (const tab of byId("kinds").children) tab.setAttribute("aria-pressed", tab.dataset.kind === state.kind);
  byId("kind-note").textContent = KIND_NOTES[state.kind];
  byId("masked-key").hidden = state.kind !== "decoder";
  byId("aligner-key").hidden = state.kind !== "cross";
  const caption = (text) => element("span", { textContent: text });
  byId("grid").replaceChildren(
    caption(""),
    ...matrices[0].map((_, head) => caption(`H${head}`)),
    ...matrices.flatMap((heads, layer) =>
      [caption(`L${layer}`), ...heads.map((matrix, head) => thumbnail(matrix, layer, head))]));
}

function drawHeads(matrices) {
  const names = state.overlay ? overlaid() : [`${state.layer}.${state.head}`];
  const heads = names.map((name) => name.split("."));
  for (const option of byId("grid").querySelectorAll("div")) {
    option.setAttribute("aria-selected", heads.some(([layer, head]) => option.id === `head-${layer}-${head}`));
  }
  byId("grid").setAttribute("aria-activedescendant", `head-${state.layer}-${state.head}`);
  byId("head-title").textContent = heads.length > 1 ? `The mean of ${heads.length} heads` : `Layer ${heads[0][0]}, head ${heads[0][1]}`;
  byId("overlaid").replaceChildren(...(heads.length > 1 ? heads : []).map(([layer, head], index) => {
    const chip = element("button", { id: `chip-${layer}-${head}`, title: "Explain this head's cell", onclick: () => go({ layer: +layer, head: +head }) }, `Layer ${layer}, head ${head}`);
    chip.style.borderColor = headColour(index);
    return chip;
  }));
  const hidden = hiddenCounts();
  headPanel.show(heads.map(([layer, head]) => matrices[layer][head].from(hidden)), ramp);
  for (const id of ["queries", "line-queries"]) explainSpecial(byId(id).children, state.sentence, state.kind === "encoder", hidden[0]);
  for (const id of ["keys", "line-keys"]) explainSpecial(byId(id).children, state.sentence, state.kind !== "decoder", hidden[1]);
  const { rows, weights } = headPanel.matrix;
  const resting = Math.round(100 * (1 - sum(weights) / rows.length));
  byId("hidden-note").textContent = hidden[1] === 0 ? "Each row sums to 1."
    : `Each row sums to 1 with the hidden ${state.kind === "decoder" ? "start token, which gets" : "prompt, which gets"} ${Math.max(0, resting)}% here.`;
}

// Until one is chosen, it is a cell between whole words that has most of its row, but not all.
function chosenCell(matrix) {
  if (state.query >= 0) return { query: state.query, key: state.key };
  const [firstRow, firstColumn] = specialCounts(state.sentence, state.kind);
  const isWord = (tokens, index) => /^▁\p{L}{2}/u.test(tokens[index]) && !/^\p{L}/u.test(tokens[index + 1] ?? "");
  let best = { query: firstRow, key: firstColumn, distance: 1 };
  matrix.forEach((query, key, weight) => {
    const areWords = query >= firstRow && key >= firstColumn && isWord(matrix.rows, query) && isWord(matrix.columns, key);
    const distance = Math.abs(weight - 0.75);
    if (areWords && distance < best.distance) best = { query, key, distance };
  });
  return best;
}

function drawAttention(changed) {
  const matrices = headMatrices(state.sentence, state.kind);
  const isNew = changed("sentence", "part", "kind", "special", "theme");
  if (isNew) drawGrid(matrices);
  if (isNew || changed("layer", "head", "overlay")) drawHeads(matrices);
  const { query, key } = chosenCell(matrices[state.layer][state.head]);
  const [firstRow, firstColumn] = hiddenCounts();
  const cell = { row: query - firstRow, column: key - firstColumn };
  headPanel.frame("chosen", cell);
  headPanel.chosen = state.query >= 0 ? cell : {};
  showWhy({ ...state, query, key }, (other) => go({ query, key: other }));
  for (const name of ["from", "to"]) {
    if (changed("sentence", "part", name)) fillWordChoices(byId(name), state.sentence, state[name]);
  }
  showFinder(state, overlaid(), openLink, (link, head) => toggleOverlay(head, link.kind));
}

function openLink({ kind, queries, keys }, { layer, head }) {
  const matrix = headMatrices(state.sentence, kind)[layer][head];
  const cells = queries.flatMap((query) => keys.map((key) => ({ query, key })));
  const weightOf = ({ query, key }) => matrix.at(query, key);
  go({ kind, layer, head, overlay: "", ...cells.sort((a, b) => weightOf(b) - weightOf(a))[0] });
}

function findHead(words) {
  go({ part: "attention", ...words });
  const link = linkBetween(state.sentence, state.from, state.to);
  if (link.kind) openLink(link, rankHeads(state.sentence, link)[0]);
}

// Another kind opens on the head that gives the most to single words, other than the query itself.
function openKind(kind, part = "attention") {
  if (kind === state.kind) return go({ part });
  const [firstRow, firstColumn] = specialCounts(state.sentence, kind);
  const heads = headMatrices(state.sentence, kind).flatMap((matrices, layer) => matrices.map((matrix, head) => {
    let focus = 0;
    matrix.forEach((row, column, weight) => {
      const isOther = kind === "cross" || row !== column;
      if (isOther && row >= firstRow && column >= firstColumn && /\p{L}/u.test(matrix.columns[column].replace(/^<.*>$/, ""))) focus += weight ** 2;
    });
    return { layer, head, focus };
  }));
  const { layer, head } = heads.sort((a, b) => b.focus - a.focus)[0];
  go({ part, kind, layer, head });
}

function draw() {
  keepInRange();
  const changed = (...names) => names.some((name) => state[name] !== drawn[name]);
  if (!changed(...Object.keys(state))) return;
  const focused = document.activeElement?.id;
  if (changed("theme")) {
    document.documentElement.classList.toggle("dark", isDark());
    ramp = readRamp();
  }
  if (changed("sentence")) {
    byId("sentence").selectedIndex = state.sentence;
    document.title = `${sentences[state.sentence].source} · regard`;
    wordsPanel.show(sentences[state.sentence], wordMatrix(state.sentence));
  }
  byId("special").checked = state.special;
  for (const part of PARTS) part.hidden = part.dataset.part !== state.part;
  markDiagram(byId("diagram"), state);
  ({
    attention: () => drawAttention(changed),
    decoding: () => showDecoding(state, ramp, (step) => go({ step })),
    embedding: () => showEmbedding(state),
    positions: () => showPositions(state),
    join: () => showJoin(state, (head) => openHead(state.layer, head)),
  })[state.part]?.();
  if (focused) byId(focused)?.focus({ preventScroll: true }); // it may have been made anew
  drawn = { ...state };
}

function drawAfresh() {
  drawn = {};
  draw();
}

const shortcuts = {
  1: () => openKind("encoder"),
  2: () => openKind("decoder"),
  3: () => openKind("cross"),
  4: () => go({ part: "decoding" }),
  n: () => go({ sentence: clamp(state.sentence + 1, sentences.length) }),
  p: () => go({ sentence: clamp(state.sentence - 1, sentences.length) }),
  t: () => go({ theme: isDark() ? "light" : "dark" }),
};
document.addEventListener("keydown", (event) => {
  const typing = event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === "SELECT";
  if (!typing) shortcuts[event.key.toLowerCase()]?.();
});
onArrows(document, (down, right) => {
  if (state.part === "attention") openHead(state.layer + down, state.head + right);
  if (state.part === "decoding") go({ step: state.step + right + down });
});
for (const tab of byId("kinds").children) tab.onclick = () => openKind(tab.dataset.kind);
byId("previous").onclick = shortcuts.p;
byId("next").onclick = shortcuts.n;
byId("theme").onclick = shortcuts.t;
byId("sentence").onchange = ({ target }) => go({ sentence: target.selectedIndex });
byId("special").onchange = ({ target }) => go({ special: Number(target.checked) });
byId("step").oninput = ({ target }) => go({ step: Number(target.value) });
byId("step-back").onclick = () => go({ step: state.step - 1 });
byId("step-on").onclick = () => go({ step: state.step + 1 });
byId("looks").onchange = ({ target }) => go({ looks: Number(target.value) });
byId("why-next").onclick = () => {
  const { query } = chosenCell(headMatrices(state.sentence, state.kind)[state.layer][state.head]);
  go({ part: "decoding", step: state.kind === "encoder" ? 0 : query });
};
for (const name of ["from", "to"]) {
  byId(name).onchange = ({ target }) => findHead({ [name]: target.value });
}
window.onresize = prefersDark.onchange = drawAfresh;
window.onhashchange = readAddress;

byId("model").textContent = `${model.name} · ${model.from} → ${model.to}`;
byId("grid").style.setProperty("--heads", model.heads);
byId("sentences").hidden = sentences.length < 2;
sentences.forEach(({ source }, index) => byId("sentence").add(new Option(`${index + 1}. ${source}`)));
times(model.layers.cross, (layer) => byId("looks").add(new Option(`the heads of layer ${layer}`, layer)));
fillModelFacts();
drawDiagram(byId("diagram"), (part, kind) => {
  openKind(kind ?? state.kind, part);
  // On a narrow screen the part is below the diagram.
  const shown = PARTS.find((one) => !one.hidden);
  const { top } = shown.getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) shown.scrollIntoView({ behavior: "smooth" });
});
readAddress();
