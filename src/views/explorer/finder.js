// The heads that link two words, ranked as `regard heads` ranks them. A word is named by its side
// and its number: "s3" in the source, "t0" in the translation.

const HEADS_LISTED = 8;

function wordTokens(index, name) {
  return sentences[index][name[0] === "s" ? "sourceWordTokens" : "targetWordTokens"][name.slice(1)] ?? [];
}

function fillWordChoices(select, index, chosen) {
  const group = (side, title, words) => element("optgroup", { label: title }, ...words
    .map((word, number) => new Option(word, side + number))
    .filter(({ value }) => wordTokens(index, value).length > 0));
  select.replaceChildren(new Option("a word…", ""),
    group("s", "Source", sentences[index].sourceWords), group("t", "Translation", sentences[index].targetWords));
  select.value = wordTokens(index, chosen).length > 0 ? chosen : "";
}

// The kind of attention in which one word can look at another, or else why none can.
function linkBetween(index, from, to) {
  const [queries, keys] = [wordTokens(index, from), wordTokens(index, to)];
  if (queries.length === 0 || keys.length === 0) return { note: "Choose two words, such as “it” and what it stands for." };
  const kind = { ss: "encoder", ts: "cross", tt: "decoder" }[from[0] + to[0]];
  if (!kind) return { note: "The source never looks at the translation. Exchange the two words." };
  if (kind === "decoder" && keys[0] > queries.at(-1)) return { note: "The mask hides later words. Exchange the two words." };
  return { kind, queries, keys, note: "The weight that the first word gives to the second. Tick heads to overlay them." };
}

function rankHeads(index, { kind, queries, keys }) {
  return headMatrices(index, kind)
    .flatMap((heads, layer) => heads.map((matrix, head) =>
      ({ layer, head, weight: sum(queries.flatMap((query) => keys.map((key) => matrix.at(query, key)))) / queries.length })))
    .sort((a, b) => b.weight - a.weight);
}

// `open` and `toggle` receive the link and one of its heads.
function showFinder(state, overlaid, open, toggle) {
  const link = linkBetween(state.sentence, state.from, state.to);
  byId("finder-note").textContent = link.note;
  const ranked = link.kind ? rankHeads(state.sentence, link).slice(0, HEADS_LISTED) : [];
  byId("ranking").replaceChildren(...ranked.map(({ layer, head, weight }) => {
    const name = `Layer ${layer}, head ${head}`;
    const checked = link.kind === state.kind && overlaid.includes(`${layer}.${head}`);
    return element("li", {},
      element("input", { type: "checkbox", id: `tick-${layer}-${head}`, checked, ariaLabel: `Overlay ${name}`, onchange: () => toggle(link, { layer, head }) }),
      element("button", { id: `open-${layer}-${head}`, onclick: () => open(link, { layer, head }) }, name),
      bar(weight), element("output", {}, numberText(weight)));
  }));
}
