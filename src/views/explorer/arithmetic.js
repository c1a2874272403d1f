// The numbers behind the weights, as arithmetic.cpp packed them. A layer is unpacked on first use.

const LEADING_NUMBERS = 6;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

class BitReader {
  constructor(text) {
    Object.assign(this, { text, position: 0, pending: 0, count: 0, word: new DataView(new ArrayBuffer(4)) });
  }

  digit() {
    const code = this.text.charCodeAt(this.position++);
    return code - (code > 60 ? 36 : 35);
  }

  // JavaScript shifts only 32 bits, so this multiplies and divides.
  bits(count) {
    for (; this.count < count; this.count += 13) this.pending += (this.digit() + 91 * this.digit()) * 2 ** this.count;
    const bits = this.pending % 2 ** count;
    this.pending = (this.pending - bits) / 2 ** count;
    this.count -= count;
    return bits;
  }

  float() {
    this.word.setUint32(0, this.bits(32));
    return this.word.getFloat32(0);
  }

  floats(count) {
    return times(count, () => this.float());
  }

  multiples(count, step) {
    const bits = this.bits(6);
    return times(count, () => (this.bits(bits) - 2 ** (bits - 1)) * step);
  }

  vector(size) {
    return this.multiples(size, this.bits(1) ? this.float() : 0.001);
  }
}

// Null for a sentence that the page had no room for.
const layerNumbers = remembered((index, kind, layer) => {
  const { encoder, decoder, cross } = model.layers;
  const first = index * (encoder + decoder + cross) + { encoder: 0, decoder: encoder, cross: encoder + decoder }[kind];
  const lines = dataElements("arithmetic")[first + layer]?.textContent.split("\n");
  if (!lines) return null;
  const [keys, queries, biases, sums, projected] = lines.map((line) => new BitReader(line));
  const [rows, columns] = tokensOf(index, kind).map((tokens) => tokens.length);
  const eachHead = (count, read) => times(count, (position) => times(model.heads, () => read(position)));
  const size = model.headSize;
  const dotProducts = (seen) => [...queries.multiples(seen, 2 ** -18), ...queries.multiples(columns - seen, 0.001)];
  return {
    keys: eachHead(columns, () => ({ key: keys.vector(size), value: keys.vector(size) })),
    queries: eachHead(rows, (position) =>
      ({ query: queries.vector(size), dotProducts: dotProducts(kind === "decoder" ? position + 1 : columns) })),
    scale: biases.float(),
    biases: model.hasPositionBias && kind !== "cross" ? eachHead(2, () => biases.floats(columns)) : null,
    sums: eachHead(rows, () => sums.vector(Math.min(size, LEADING_NUMBERS))),
    projected: times(rows, () => projected.vector(Math.min(model.width, LEADING_NUMBERS))),
  };
});

// What a head adds to the score of a key that is `distance` tokens after its query.
function biasAt({ biases }, head, distance) {
  return distance >= 0 ? biases[0][head][distance] : biases[1][head].at(distance - 1);
}

// One query's way through one head, as `regard explain` follows it. From the model's own dot
// products, the scores and the softmax come out here as they do there.
function traceQuery(index, kind, layer, head, position) {
  const numbers = layerNumbers(index, kind, layer);
  if (!numbers) return null;
  const { query, dotProducts } = numbers.queries[position][head];
  const bias = numbers.biases && dotProducts.map((_, key) => biasAt(numbers, head, key - position));
  const scaled = dotProducts.map((product, key) => product * numbers.scale + (bias?.[key] ?? 0));
  const masked = scaled.map((score, key) => (kind === "decoder" && key > position ? -Infinity : score));
  const largest = Math.max(...masked);
  const powers = masked.map((score) => Math.exp(score - largest));
  const total = sum(powers);
  return {
    query, dotProducts, bias, scaled, masked, largest, powers, total,
    scale: numbers.scale,
    keys: numbers.keys.map((heads) => heads[head].key),
    values: numbers.keys.map((heads) => heads[head].value),
    weights: powers.map((power) => power / total),
    sums: numbers.sums[position],
    projected: numbers.projected[position],
  };
}
