/**
 * @typedef {{name: string, value: string, accepts: string, options?: string[]}} Parameter
 * @typedef {object} State
 * @property {number} version
 * @property {number} reading Grows each time that the model is read again.
 * @property {string} title
 * @property {Parameter[]} parameters
 * @property {number} seed
 * @property {string} [time]
 * @property {boolean} playing
 * @property {boolean} ended
 * @property {string} [problem]
 * @property {string} output
 * @property {string[][]} events
 * @property {number} waiting
 * @property {{title: string, rows: string[][]}[]} cards
 * @property {string[]} pictures SVG in which terrars has escaped the model's text.
 * @typedef {{x: number, y: number, zoom: number}} Lens The corner of what is shown, and how close it is.
 */

/** Steps a second. Zero is as fast as the model goes. */
const SPEEDS = [1, 3, 10, 30, 100, 1000, 0];

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children Strings stay text.
 */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

const table = (/** @type {string[][]} */ rows) =>
  make("table", ...rows.map((row) => make("tr", ...row.map((text) => make("td", text)))));

let isPlaying = false;
let reading = 0;

/** Commands go one at a time, so that they keep their order. */
let sent = Promise.resolve();

/** @param {object} command */
function send(command) {
  sent = sent.then(() =>
    fetch("command", { method: "POST", body: JSON.stringify(command) }).then(() => {}, showGone),
  );
}

function showGone() {
  byId("time").value = "terrars has stopped";
}

function sendSpeed() {
  const speed = SPEEDS[byId("speed").valueAsNumber];
  byId("rate").textContent = speed ? `${speed} a second` : "fastest";
  send({ name: "speed", speed });
}

function reset() {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (
    byId("parameters").querySelectorAll("[data-changed]")
  );
  const set = Object.fromEntries([...fields].map((field) => [field.name, field.value]));
  send({ name: "reset", seed: byId("seed").valueAsNumber, set });
}

/** @param {Parameter} parameter */
function field({ name, value, accepts, options }) {
  const input = options
    ? make("select", ...options.map((option) => new Option(option, option)))
    : make("input");
  Object.assign(input, { name, value, title: accepts });
  input.addEventListener("input", () => (input.dataset.changed = ""));
  // A module's parameter has a long name, which may break after its dot.
  return make("label", name.replaceAll(".", ".\u200b"), input);
}

/**
 * A frame for one picture. A map zooms with the wheel, moves when dragged, and inspects on a click.
 * @param {number} picture
 */
function frame(picture) {
  const figure = make("figure");
  /** @type {Lens} */
  const lens = { x: 0, y: 0, zoom: 1 };
  let source = "";
  let dragged = 0;

  const focus = () => {
    const svg = /** @type {SVGSVGElement} */ (figure.firstElementChild);
    const [width, height] = ["width", "height"].map((side) => Number(svg.getAttribute(side)));
    lens.x = Math.max(0, Math.min(lens.x, width - width / lens.zoom));
    lens.y = Math.max(0, Math.min(lens.y, height - height / lens.zoom));
    svg.setAttribute("viewBox", `${lens.x} ${lens.y} ${width / lens.zoom} ${height / lens.zoom}`);
  };
  const ground = () => /** @type {SVGRectElement | null} */ (figure.querySelector(".ground"));
  const pointOf = (/** @type {MouseEvent} */ event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(ground()?.getScreenCTM()?.inverse());

  figure.onwheel = (event) => {
    if (!ground()) return;
    event.preventDefault();
    const { x, y } = pointOf(event);
    const zoom = Math.max(1, Math.min(lens.zoom * 2 ** (-event.deltaY / 300), 100));
    Object.assign(lens, {
      x: x - ((x - lens.x) * lens.zoom) / zoom,
      y: y - ((y - lens.y) * lens.zoom) / zoom,
      zoom,
    });
    focus();
  };
  figure.onpointerdown = () => (dragged = 0);
  figure.onpointermove = (event) => {
    const scale = ground()?.getScreenCTM()?.a;
    if (!event.buttons || !scale) return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    Object.assign(lens, { x: lens.x - event.movementX / scale, y: lens.y - event.movementY / scale });
    focus();
  };
  figure.onclick = (event) => {
    const box = ground()?.getBBox();
    if (!box || dragged > 4) return;
    const { x, y } = pointOf(event);
    send({ name: "inspect", picture, at: [(x - box.x) / box.width, (y - box.y) / box.height] });
  };

  /** @param {string} svg */
  const show = (svg) => {
    if (svg === source) return;
    figure.innerHTML = source = svg;
    focus();
  };
  return { figure, show };
}

/** @type {ReturnType<typeof frame>[]} */
const frames = [];

/** @param {State} state */
function show(state) {
  if (state.reading !== reading) {
    reading = state.reading;
    document.title = byId("title").textContent = state.title;
    byId("seed").value = String(state.seed);
    // A value that the model refused stays in the form, to be put right.
    if (!state.problem || !byId("parameters").firstChild)
      byId("parameters").replaceChildren(...state.parameters.map(field));
    sendSpeed();
  }
  isPlaying = state.playing;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  byId("play").disabled = byId("step").disabled = state.ended;
  byId("time").value = (state.time ? `time ${state.time}` : "not started") + (state.ended ? ", ended" : "");
  byId("problem").textContent = state.problem ?? "";
  byId("waiting").textContent = String(state.waiting);
  byId("events").replaceChildren(table(state.events));
  if (byId("output").textContent !== state.output) {
    byId("output").textContent = state.output;
    byId("output").scrollTop = byId("output").scrollHeight;
  }

  const hint = Object.assign(make("p", "Click a map to follow a cell or an agent. Scroll to zoom."), {
    className: "hint",
  });
  const cards = state.cards.flatMap(({ title, rows }) => [make("h2", title), table(rows)]);
  byId("cards").replaceChildren(...(cards.length ? cards : [hint]));

  frames.splice(state.pictures.length).forEach(({ figure }) => figure.remove());
  state.pictures.forEach((svg, at) => {
    if (!frames[at]) byId("pictures").append((frames[at] = frame(at)).figure);
    frames[at].show(svg);
  });
}

/** Asks for the next state only when the last is on the screen, so a slow page just sees fewer. */
async function follow() {
  for (let version = 0; ;) {
    const response = await fetch(`state/${version}`);
    if (response.status === 204) continue;
    /** @type {State} */
    const state = await response.json();
    version = state.version;
    show(state);
    await new Promise(requestAnimationFrame);
  }
}

byId("play").onclick = () => send({ name: isPlaying ? "pause" : "play" });
byId("step").onclick = () => send({ name: "step" });
byId("speed").oninput = sendSpeed;
byId("form").onsubmit = (event) => {
  event.preventDefault();
  reset();
};
byId("reseed").onclick = () => {
  byId("seed").valueAsNumber = Math.ceil(Math.random() * 1e9);
  reset();
};
follow().catch(showGone);
