// The numbers behind the weights, as arithmetic.cpp packed them. A layer is unpacked on first use.

const LEADING_NUMBERS = 6;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

class BitReader {
  constructor(text) {
    Object.assign(this, { text, position: 0, pending: 0, count: 0, word: new DataView(new ArrayBuffer(4)) });
  }

  // JavaScript shifts only 32 bits, so this multiplies and divides.
  bits(count) {
    for (; this.count < count; this.count += 6) this.pending += (this.text.charCodeAt(this.position++) - 63) * 2 ** this.count;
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

  vector(size) {
    const stated = this.bits(5);
    const [bits, step] = stated ? [stated, 0.001] : [8, this.float()];
    return times(size, () => (this.bits(bits) - 2 ** (bits - 1)) * step);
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
  const eachHead = (count, read) => times(count, () => times(model.heads, read));
  const size = model.headSize;
  return {
    keys: eachHead(columns, () => ({ key: keys.vector(size), value: keys.vector(size) })),
    queries: eachHead(rows, () => ({ query: queries.vector(size), dotProducts: queries.floats(columns) })),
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
  const scaled = dotProducts.map((product, key) => Math.fround(Math.fround(product * numbers.scale) + (bias?.[key] ?? 0)));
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
