// The page's state: a sentence, a kind of attention, and one head in the grid of them all.

const THUMBNAIL_PIXELS = 32;
const KIND_NOTES = {
  encoder: "Self-attention in the source: each token looks at every token of its own sentence.",
  decoder: "Self-attention in the translation: each token looks at itself and earlier ones. Later ones are masked.",
  cross: "Each token of the translation, as it enters the decoder, looks at the tokens of the source.",
};

const state = { sentence: 0, ...model.first };
const wordsPanel = new WordsPanel();
const headPanel = new HeadPanel();
let matrices; // [layer][head], of this sentence and kind
let ramp;

function showHead(layer, head) {
  state.layer = clamp(layer, matrices.length);
  state.head = clamp(head, model.heads);
  const id = `head-${state.layer}-${state.head}`;
  for (const option of byId("grid").querySelectorAll("div")) option.setAttribute("aria-selected", option.id === id);
  byId("grid").setAttribute("aria-activedescendant", id);
  byId("head-title").textContent = `Layer ${state.layer}, head ${state.head}`;
  headPanel.show(matrices[state.layer][state.head], ramp);
}

function thumbnail(matrix, layer, head) {
  const aligns = state.kind === "cross" && model.alignmentHeads.some(([l, h]) => l === layer && h === head);
  const option = element("div", {
    id: `head-${layer}-${head}`,
    className: aligns ? "masked aligner" : "masked",
    title: `Layer ${layer}, head ${head}`,
    onclick: () => showHead(layer, head),
  });
  option.setAttribute("role", "option");
  paintMatrix(option.appendChild(element("canvas")), matrix, ramp, THUMBNAIL_PIXELS);
  return option;
}

function showKind(kind) {
  state.kind = kind;
  matrices = headMatrices(state.sentence, kind);
  for (const tab of byId("kinds").children) tab.setAttribute("aria-pressed", tab.dataset.kind === kind);
  byId("kind-note").textContent = KIND_NOTES[kind];
  byId("masked-key").hidden = kind !== "decoder";
  byId("aligner-key").hidden = kind !== "cross";
  const caption = (text) => element("span", { textContent: text });
  byId("grid").replaceChildren(
    caption(""),
    ...matrices[0].map((_, head) => caption(`H${head}`)),
    ...matrices.flatMap((heads, layer) =>
      [caption(`L${layer}`), ...heads.map((matrix, head) => thumbnail(matrix, layer, head))]));
  showHead(state.layer, state.head);
}

function showSentence(index) {
  state.sentence = byId("sentence").selectedIndex = clamp(index, sentences.length);
  document.title = `${sentences[state.sentence].source} · regard`;
  wordsPanel.show(sentences[state.sentence], wordMatrix(state.sentence));
  showKind(state.kind);
}

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  ramp = readRamp();
  showSentence(state.sentence);
}

const shortcuts = {
  1: () => showKind("encoder"),
  2: () => showKind("decoder"),
  3: () => showKind("cross"),
  n: () => showSentence(state.sentence + 1),
  p: () => showSentence(state.sentence - 1),
  t: () => setDark(!document.documentElement.classList.contains("dark")),
};
document.addEventListener("keydown", (event) => {
  const typing = event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === "SELECT";
  if (!typing) shortcuts[event.key.toLowerCase()]?.();
});
onArrows(document, (down, right) => showHead(state.layer + down, state.head + right));
for (const tab of byId("kinds").children) tab.onclick = () => showKind(tab.dataset.kind);
byId("previous").onclick = shortcuts.p;
byId("next").onclick = shortcuts.n;
byId("theme").onclick = shortcuts.t;
byId("sentence").onchange = (event) => showSentence(event.target.selectedIndex);
window.onresize = () => showSentence(state.sentence);

byId("model").textContent = `${model.name} · ${model.from} → ${model.to}`;
byId("grid").style.setProperty("--heads", model.heads);
byId("sentences").hidden = sentences.length < 2;
sentences.forEach(({ source }, index) => byId("sentence").add(new Option(`${index + 1}. ${source}`)));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setDark(prefersDark.matches);
setDark(prefersDark.matches);
