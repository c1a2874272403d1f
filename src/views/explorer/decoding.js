// One step of decoding: what has been written, what the decoder may see, and what comes next.

// `looks` is a layer, whose heads are averaged, or -1 for the alignment heads.
function showDecoding({ sentence, step, looks, special }, ramp, goToStep) {
  const { sourceTokens, targetTokens, predictions, promptTokens } = sentences[sentence];
  const { likeliest, taken } = predictions[step];
  const isLast = step === targetTokens.length - 1;
  Object.assign(byId("step"), { max: targetTokens.length - 1, value: step });
  byId("step-title").textContent = `Step ${step + 1} of ${targetTokens.length}`;
  byId("looks").value = looks;
  byId("step-note").textContent =
    `The decoder reads ${step === 0 ? "the start token, since it has written nothing yet" : `“${tokenText(targetTokens[step])}”, which it wrote last`}, ` +
    `and ${isLast ? "writes the end mark. The translation is finished." : `writes “${tokenText(taken[0])}”.`}`;

  const cross = headMatrices(sentence, "cross");
  const own = Matrix.mean(headMatrices(sentence, "decoder")[looks < 0 ? model.alignmentHeads[0][0] : looks]);
  const source = Matrix.mean(looks < 0 ? model.alignmentHeads.map(([layer, head]) => cross[layer][head]) : cross[looks]);
  const first = special ? 0 : promptTokens;
  fillTokens(byId("step-source"), sourceTokens.slice(first), () => {});
  [...byId("step-source").children].forEach((token, index) => {
    token.style.setProperty("--weight", source.at(step, first + index));
    token.title = numberText(source.at(step, first + index));
  });
  explainSpecial(byId("step-source").children, sentence, true, first);
  byId("step-hidden").textContent = first === 0 ? "" : ` The hidden prompt gets ${numberText(sum(times(first, (key) => source.at(step, key))))}.`;

  const written = targetTokens.slice(0, step + 1);
  fillTokens(byId("step-target"), [...written, taken[0]], () => {});
  [...byId("step-target").children].forEach((token, index) => {
    token.classList.toggle("current", index === step);
    token.classList.toggle("next", index > step);
    token.hidden = index === 0 && step > 0 && !special;
    token.onclick = () => goToStep(index);
  });
  explainSpecial(byId("step-target").children, sentence, false);

  // The rows of later steps do not exist yet.
  const grown = byId("step-mask").firstElementChild;
  grown.style.height = `${(100 * written.length) / targetTokens.length}%`;
  paintMatrix(grown.firstElementChild, new Matrix(written, targetTokens, true, (row, column) => own.at(row, column)), ramp);
  byId("step-mask-note").textContent = `Rows are steps, and columns are the tokens written, from the start token on. This step sees ${step === 0 ? "only itself" : `${step + 1} tokens`}; the hatched ones are masked.`;

  const listed = likeliest.some(([token]) => token === taken[0]) ? likeliest : [...likeliest, taken];
  byId("next-tokens").replaceChildren(...listed.map(([token, probability]) =>
    element("li", { className: token === taken[0] ? "chosen" : "" },
      element("span", {}, tokenText(token)), bar(probability), element("output", {}, numberText(probability)))));
  byId("next-note").hidden = likeliest[0][0] === taken[0];
}
