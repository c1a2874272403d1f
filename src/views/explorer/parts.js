// The parts of the model around attention. Their words are in explorer.html; this adds what is
// particular to the model and the sentence.

function fillModelFacts() {
  for (const place of document.querySelectorAll("[data-fact]")) place.textContent = model[place.dataset.fact].toLocaleString("en");
  for (const place of document.querySelectorAll("[data-if]")) place.hidden = !model[place.dataset.if];
  for (const place of document.querySelectorAll("[data-unless]")) place.hidden = model[place.dataset.unless];
}

function showEmbedding({ sentence }) {
  const { sourceTokens, targetTokens, sourceIds, targetIds } = sentences[sentence];
  for (const [id, tokens, ids] of [["source-ids", sourceTokens, sourceIds], ["target-ids", targetTokens, targetIds]]) {
    byId(id).replaceChildren(...tokens.map((token, index) => element("span", {}, tokenText(token), element("small", {}, ids[index]))));
    explainSpecial(byId(id).children, sentence, tokens === sourceTokens);
  }
}

// The encoder's bias for each head and distance, or the sines of each position.
function showPositions({ sentence }) {
  const { length } = sentences[sentence].sourceTokens;
  const row = (name, numbers, largest) => element("tr", {}, element("th", {}, name), element("td", { className: "picture" }, strip(numbers, largest)));
  if (!model.hasPositionBias) {
    const half = Math.ceil(model.width / 2);
    const wave = (position, index) => (index < half ? Math.sin : Math.cos)(position / 10000 ** ((2 * (index % half)) / model.width));
    const stride = Math.ceil(model.width / 128);
    return byId("position-rows").replaceChildren(...times(length, (position) =>
      row(`position ${position}`, times(Math.floor(model.width / stride), (index) => wave(position, index * stride)), 1)));
  }
  const numbers = layerNumbers(sentence, "encoder", 0);
  if (!numbers) return byId("position-rows").replaceChildren(byId("why-missing").textContent);
  const axis = element("span", { className: "axis" }, ...[`${length - 1} before`, "the query", `${length - 1} after`].map((text) => element("span", {}, text)));
  byId("position-rows").replaceChildren(element("tr", {}, element("th"), element("td", {}, axis)), ...times(model.heads, (head) => {
    const biases = times(2 * length - 1, (index) => biasAt(numbers, head, index - length + 1));
    const made = row(`head ${head}`, biases, Math.max(...biases.filter((_, index) => index !== length - 1).map(Math.abs)));
    made.querySelectorAll("i").forEach((cell, index) => (cell.title = `distance ${index - length + 1}: ${numberText(biases[index])}`));
    return made;
  }));
}

function showJoin({ layer, head }, openHead) {
  byId("join-layer").textContent = layer;
  byId("join-heads").replaceChildren(...times(model.heads, (index) =>
    element("button", { className: index === head ? "chosen" : "", onclick: () => openHead(index) }, `head ${index}`, element("small", {}, model.headSize))));
}
