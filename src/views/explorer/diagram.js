// The whole model, from top to bottom. Each box is a button that opens its part.

const ENCODER_X = 88;
const DECODER_X = 258;
const BOX_WIDTH = 124;
const BOX_GAP = 10;

// `open` receives a part's name and, for the parts of attention, its kind.
function drawDiagram(svg, open) {
  const lines = svgElement("g", { class: "wires" });
  const boxes = svgElement("g", {});
  const wire = (d, name = "") => lines.append(svgElement("path", { d, class: name, "marker-end": "url(#arrow)" }));
  const caption = (x, y, text, anchor = "middle") => lines.append(svgElement("text", { x, y, "text-anchor": anchor }, text));

  function box(x, y, height, text, part, kind, width = BOX_WIDTH) {
    const rows = text.split("\n").map((row, index, all) =>
      svgElement("text", { x, y: y + height / 2 + 13 * (index - (all.length - 1) / 2) }, row));
    const isRepeated = part !== "attention" && boxes.querySelector(`[data-part="${part}"]`);
    const button = svgElement("g", { class: `box ${part}`, role: "button", tabindex: isRepeated ? -1 : 0, "data-part": part, ...(kind && { "data-kind": kind }) },
      svgElement("rect", { x: x - width / 2, y, width, height, rx: 6 }), ...rows);
    button.onclick = () => open(part, kind);
    button.onkeydown = (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      open(part, kind);
    };
    boxes.append(button);
  }

  // Each of these goes on from the height `y`, and returns the height that it reached.
  function next(x, y, height, ...rest) {
    wire(`M${x} ${y}v${BOX_GAP - 1}`);
    box(x, y + BOX_GAP, height, ...rest);
    return y + BOX_GAP + height;
  }

  const middles = {};
  function sublayer(x, top, text, kind) {
    lines.append(svgElement("path", { d: `M${x} ${top}v8` }));
    let y = top + 8;
    if (model.normFirst) y = next(x, y, 16, "norm", "residual", null, 60);
    if (kind) middles[kind] = y + BOX_GAP + 18;
    y = kind ? next(x, y, 36, text, "attention", kind) : next(x, y, 26, text, "forward");
    if (kind) y = next(x, y, 18, `join ${model.heads} heads`, "join", kind, 104);
    y = next(x, y, 16, model.normFirst ? "add" : "add, norm", "residual", null, 76);
    const outwards = x === ENCODER_X ? -1 : 1;
    wire(`M${x} ${top + 6}h${outwards * 70}V${y - 8}H${x + outwards * 39}`, "bypass");
    return y;
  }

  function stack(x, title, input, layers, sublayers) {
    caption(x, 12, input);
    next(x, 16, 26, "Embedding", "embedding");
    lines.append(svgElement("path", { d: `M${x} 52V112` }));
    const end = sublayers.reduce((y, [text, kind]) => sublayer(x, y, text, kind), 112);
    lines.prepend(svgElement("rect", { class: "frame", x: x - 77, y: 96, width: 154, height: end - 88, rx: 10 }));
    const outwards = x === ENCODER_X ? -1 : 1;
    caption(x + outwards * 5, 109, title, outwards < 0 ? "end" : "start");
    caption(x - outwards * 5, 109, `× ${layers}`, outwards < 0 ? "start" : "end");
    lines.append(svgElement("path", { d: `M${x} ${end}v8` }));
    return model.normFirst ? next(x, end + 8, 16, "norm", "residual", null, 60) : end + 8;
  }

  const forward = ["Feed-forward", null];
  const encoded = stack(ENCODER_X, "Encoder", "the source", model.layers.encoder, [["Self-\nattention", "encoder"], forward]);
  const decoded = stack(DECODER_X, "Decoder", "the translation so far", model.layers.decoder,
    [["Masked\nself-attention", "decoder"], ["Encoder–decoder\nattention", "cross"], forward]);

  const middle = (ENCODER_X + DECODER_X) / 2;
  box(middle, 62, 24, "Positions", "positions", null, 84);
  for (const [x, side] of [[ENCODER_X, -1], [DECODER_X, 1]]) {
    wire(model.hasPositionBias ? `M${middle + side * 3} 86V${middles.encoder}H${x - side * 63}` : `M${middle + side * 42} 74H${x - side * 2}`, "bypass");
  }
  wire(`M${ENCODER_X} ${encoded}v14H${middle}V${middles.cross}H${DECODER_X - 63}`, "strong");
  caption(ENCODER_X, encoded + 30, "keys and values");
  const bottom = next(DECODER_X, decoded, 30, "Next token", "decoding");

  const arrow = svgElement("marker", { id: "arrow", viewBox: "0 0 6 6", refX: 5, refY: 3, markerWidth: 5, markerHeight: 5, markerUnits: "userSpaceOnUse", orient: "auto" },
    svgElement("path", { d: "M0 0L6 3L0 6z" }));
  svg.setAttribute("viewBox", `8 0 330 ${bottom + 4}`);
  svg.replaceChildren(arrow, lines, boxes);
}

function markDiagram(svg, { part, kind }) {
  for (const box of svg.querySelectorAll(".box")) {
    box.setAttribute("aria-pressed", box.dataset.part === part && (box.dataset.kind ?? kind) === kind);
  }
}
