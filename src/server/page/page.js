// The page calls the same API as any client. The user's text only ever enters through textContent.

const byId = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const LONGEST_WITH_ALTERNATIVES = 200;

async function call(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("the server does not answer; is regard serve running?");
  });
  if (response.status === 403 && settings.keyRequired) byId("key").setCustomValidity("wrong");
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

const get = async (path) => (await call(path)).json();
const [settings, languages] = await Promise.all([get("frontend/settings"), get("languages")]);
const nameOf = (code) => languages.find((language) => language.code === code).name;
const directions = languages.flatMap(({ code, targets, formality }) =>
  targets.map((target) => ({ source: code, target, hasFormality: formality.includes(target) })));

let formality = settings.formality;
let shown = null; // the answer on the screen, with its `q`, and `translation` if it was chosen
let word = null; // of the translation, that is pointed at
let sentence = 0;
let request = new AbortController();

function commonFields() {
  const { source, target, hasFormality } = directions[byId("direction").selectedIndex];
  return { source, target, api_key: byId("key").value, ...(hasFormality && { formality }) };
}

function showWarnings(id, messages) {
  byId(id).replaceChildren(...messages.map((textContent) => element("li", { textContent })));
}

// Fills `parent` with `text`, and returns a span for each word. The ranges count code points.
function fillWords(parent, text, ranges) {
  const characters = [...text];
  const slice = (begin, end) => characters.slice(begin, end).join("");
  const parts = document.createDocumentFragment();
  let position = 0;
  const words = ranges.map(([begin, end]) => {
    parts.append(slice(position, begin));
    position = end;
    return parts.appendChild(element("span", { textContent: slice(begin, end) }));
  });
  parts.append(slice(position));
  parent.replaceChildren(parts);
  return words;
}

// The space after the text gives a last, empty line its height.
const fillMirror = (ranges) => fillWords(byId("mirror"), `${byId("text").value} `, ranges);

// Passing over a word does not choose its sentence, or the way to the button would change it.
function point(index, chooses = false) {
  word = index;
  const { source, links, sentences } = shown.alignment;
  const linked = links.filter(([, target]) => target === index).map(([from]) => from);
  const holds = ([begin, end], from) => begin <= source[from][0] && source[from][0] < end;
  if (chooses && linked.length > 0) sentence = Math.max(0, sentences.findIndex((range) => holds(range, linked[0])));
  const isChosen = (from) => sentences.length > 1 && holds(sentences[sentence], from);
  const chosen = links.filter(([from]) => isChosen(from)).map(([, target]) => target);
  const [first, last] = [Math.min(...chosen), Math.max(...chosen)];
  shown.targetWords.forEach((span, i) => {
    span.classList.toggle("marked", i === index);
    span.classList.toggle("chosen", first <= i && i <= last);
  });
  shown.sourceWords.forEach((span, i) => {
    span.classList.toggle("marked", linked.includes(i));
    span.classList.toggle("chosen", isChosen(i));
  });
  const sources = linked.map((i) => shown.sourceWords[i].textContent).join(" ");
  byId("link").value = sources && `${shown.targetWords[index].textContent} ← ${sources}`;
}

function show(answer, alternatives = []) {
  shown = answer;
  sentence = 0;
  byId("translation").classList.remove("stale");
  byId("copy").disabled = !answer;
  byId("explore").disabled = !answer?.alignment.sentences.length;
  byId("link").value = "";
  showWarnings("warnings", answer?.warnings.map(({ message }) => message) ?? []);
  showAlternatives(alternatives);
  if (!answer) return byId("translation").replaceChildren();
  answer.sourceWords = fillMirror(answer.alignment.source);
  answer.targetWords = fillWords(byId("translation"), answer.translatedText, answer.alignment.target);
  answer.targetWords.forEach((span, index) => {
    span.onpointerenter = span.onclick = ({ type }) => shown && point(index, type === "click");
  });
  byId("explore").textContent = `Explore ${answer.alignment.sentences.length > 1 ? "the underlined sentence" : "its attention"}`;
  point(null);
}

function showAlternatives(texts) {
  byId("others").hidden = texts.length === 0;
  byId("alternatives").replaceChildren(...texts.map((text) => element("button", {
    textContent: text,
    onclick: () => update(async (translate) => {
      const others = texts.map((other) => (other === text ? byId("translation").textContent : other));
      show(await translate({ alignment: true, translation: text }), others);
      byId("translation").focus();
    }),
  })));
}

// Runs `work` in place of any that is still running, which the server then drops too.
async function update(work) {
  request.abort();
  const { signal } = (request = new AbortController());
  const translate = async (fields) => {
    const q = byId("text").value;
    const body = JSON.stringify({ q, ...commonFields(), ...fields });
    const headers = { "Content-Type": "application/json" };
    return { q, ...fields, ...(await (await call("translate", { method: "POST", headers, body, signal })).json()) };
  };
  try {
    await work(translate);
  } catch (error) {
    if (signal.aborted) return;
    show(null);
    showWarnings("warnings", [error.message]);
  }
}

function translateText(delay = 0) {
  shown = null;
  fillMirror([]);
  byId("translation").classList.add("stale");
  byId("explore").disabled = true;
  showAlternatives([]);
  update(async (translate) => {
    if (!byId("text").value.trim()) return show(null);
    await new Promise((resolve) => setTimeout(resolve, delay));
    const answer = await translate({ alignment: true });
    show(answer);
    // They take several times as long, so they come second, and only for one short sentence.
    if (answer.q.length > LONGEST_WITH_ALTERNATIVES || answer.alignment.sentences.length !== 1) return;
    const more = await translate({ alternatives: 3 }).catch(() => null);
    if (more && shown === answer) showAlternatives(more.alternatives);
  });
}

// A form, so that the sentence is in no address, and so not in the browser's history.
function explore() {
  if (!shown?.alignment.sentences.length) return;
  const q = [...shown.q].slice(...shown.alignment.sentences[sentence]).join("");
  const fields = Object.entries({ q, translation: shown.translation ?? "", ...commonFields() });
  byId("explorer").replaceChildren(...fields.map(([name, value]) => element("input", { type: "hidden", name, value })));
  byId("explorer").submit();
}

async function translateFiles(files) {
  const status = byId("file-status");
  const problems = [];
  for (const file of files) {
    status.textContent = `Translating ${file.name}…`;
    try {
      const body = new FormData();
      for (const [name, value] of Object.entries({ ...commonFields(), file })) body.append(name, value);
      const answer = await (await call("translate_file", { method: "POST", body })).json();
      const name = answer.translatedFileUrl.split("/").pop();
      const content = await (await call(`download_file/${name}`)).blob();
      const download = decodeURIComponent(name.slice(name.indexOf(".") + 1));
      const link = element("a", { href: URL.createObjectURL(content), download, textContent: download });
      byId("downloads").append(link);
      link.click(); // a browser may refuse all but the first, so each link stays
      problems.push(...answer.warnings.map(({ line, message }) => `${file.name}, line ${line}: ${message}`));
    } catch (error) {
      problems.push(error.message);
    }
    status.textContent = "";
    showWarnings("file-warnings", problems);
  }
}

function showChoices() {
  const { source, target, hasFormality } = directions[byId("direction").selectedIndex];
  byId("source-name").textContent = nameOf(source);
  byId("target-name").textContent = nameOf(target);
  byId("text").lang = source;
  byId("translation").lang = byId("alternatives").lang = target;
  byId("formality").hidden = !hasFormality;
  const labels = target.startsWith("fr") ? ["vous", "tu"] : ["formal", "informal"];
  [...byId("formality").children].forEach((button, index) => {
    button.textContent = labels[index];
    button.setAttribute("aria-pressed", button.value === formality);
  });
  translateText();
}

byId("text").oninput = () => translateText(settings.frontendTimeout);
byId("direction").onchange = showChoices;
byId("key").oninput = () => {
  byId("key").setCustomValidity("");
  showWarnings("file-warnings", []);
  translateText(settings.frontendTimeout);
};
for (const button of byId("formality").children) {
  button.onclick = () => {
    formality = button.value;
    showChoices();
  };
}
byId("translation").onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Enter") explore();
  if (!step || !shown || event.altKey) return;
  event.preventDefault();
  point(Math.max(0, Math.min(shown.targetWords.length - 1, (word ?? -1) + step)), true);
};
byId("translation").onpointerleave = (event) => shown && event.pointerType === "mouse" && point(null);
byId("explore").onclick = explore;
byId("copy").onclick = () => {
  // The newer clipboard interface needs HTTPS, which a server on the local network seldom has.
  getSelection().selectAllChildren(byId("translation"));
  if (document.execCommand("copy")) byId("link").value = "Copied";
};
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  translateFiles([...target.files]);
  target.value = "";
};
document.ondragover = document.ondragleave = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") translateFiles([...event.dataTransfer.files]);
};

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => document.documentElement.classList.toggle("dark", prefersDark.matches);
prefersDark.onchange();
byId("key-field").hidden = !settings.keyRequired;
if (settings.keyRequired) byId("key").focus();
byId("file").accept = settings.supportedFilesFormat.join();
for (const { source, target } of directions) byId("direction").add(new Option(`${nameOf(source)} → ${nameOf(target)}`));
byId("direction").hidden = directions.length < 2;
showChoices();
