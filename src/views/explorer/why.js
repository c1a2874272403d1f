// Why a cell has its weight: the steps of `regard explain`, for one query and one key.

const leading = (numbers) => numbers.slice(0, LEADING_NUMBERS).map((number) => element("td", {}, numberText(number)));

function vectorRow(id, name, numbers, printed = numbers) {
  return element("tr", { id }, element("th", {}, name), ...leading(printed), element("td", { className: "more" }, "…"),
    element("td", { className: "picture" }, numbers ? strip(numbers) : ""));
}

function showWhy({ sentence, kind, layer, head, query, key }, chooseKey) {
  const trace = traceQuery(sentence, kind, layer, head, query);
  byId("why-steps").hidden = !trace;
  byId("why-missing").hidden = Boolean(trace);
  const [queries, keys] = tokensOf(sentence, kind).map((tokens) => tokens.map(tokenText));
  const weight = trace?.weights[key] ?? headMatrices(sentence, kind)[layer][head].at(query, key);
  byId("why-title").textContent = `Why ${queries[query]} gives ${numberText(weight)} to ${keys[key]}, in layer ${layer}, head ${head}`;
  if (!trace) return;

  const products = trace.query.map((number, index) => number * trace.keys[key][index]);
  byId("why-vectors").replaceChildren(
    vectorRow("why-query", `query of ${queries[query]}`, trace.query),
    vectorRow("why-key", `key of ${keys[key]}`, trace.keys[key]),
    vectorRow("why-products", "their products", products));
  byId("why-dot").textContent = numberText(trace.dotProducts[key]);

  byId("why-scale").textContent = [
    trace.scale === 1 ? "This model does not multiply by 1/√dₖ: it learned weights that allow for it."
      : `Each is multiplied by 1/√dₖ = 1/√${model.headSize}, since large scores would make the softmax all or nothing.`,
    trace.bias ? "A learned bias is added for the distance from the query to the key." : "",
    kind === "decoder" ? "The mask adds -∞ for tokens that are not written yet." : "The whole source is known, so the mask adds 0.",
    `The softmax takes exp of each score less the largest, ${numberText(trace.largest)}, and divides by their sum.`,
  ].join(" ");
  const shares = trace.values.map((value, index) => value.map((number) => number * trace.weights[index]));
  const total = shares[0].map((_, column) => sum(shares.map((share) => share[column])));
  const largest = Math.max(...total.map(Math.abs));
  const cell = (name, text) => element("td", { className: name }, text);
  byId("why-keys").replaceChildren(...keys.map((name, index) => element("tr",
    { className: index === key ? "chosen" : "", onclick: () => chooseKey(index) },
    element("th", {}, name, element("small", {}, specialKind(sentence, kind !== "decoder", index) ?? "")),
    cell("dot_products", numberText(trace.dotProducts[index])),
    cell("faint", numberText(trace.scale)),
    cell(trace.bias ? "position_bias" : "faint", trace.bias ? numberText(trace.bias[index]) : "none"),
    cell("scaled", numberText(trace.scaled[index])),
    cell(trace.masked[index] === -Infinity ? "mask" : "mask faint", trace.masked[index] === -Infinity ? "-∞" : "0"),
    cell("exp", numberText(trace.powers[index])),
    cell("weights", numberText(trace.weights[index])),
    cell("share", bar(trace.weights[index])),
    cell("picture", strip(shares[index], largest)))));
  explainSpecial(byId("why-keys").querySelectorAll("th"), sentence, kind !== "decoder");
  byId("why-total").textContent = numberText(trace.total);
  byId("why-total-picture").replaceChildren(strip(total));

  byId("why-values").replaceChildren(
    vectorRow("why-value", `value of ${keys[key]}`, trace.values[key]),
    vectorRow("why-share", `× ${numberText(weight)}`, shares[key]),
    vectorRow("why-sum", "sum over all keys", total, trace.sums[head]));
  byId("why-heads").replaceChildren(
    ...trace.sums.map((numbers, index) =>
      Object.assign(vectorRow(`why-head-${index}`, `head ${index}`, null, numbers), { className: index === head ? "chosen" : "" })),
    vectorRow("why-projected", "joined × Wᴼ", null, trace.projected));
}
