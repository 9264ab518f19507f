// The parameters and the seed. terrars keeps what is typed, so every tab shows it and a save uses it.

import { byId, clamp, make, rebuild, setText } from "./dom.js";
import { send } from "./link.js";

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} value The one in use.
 * @property {string} accepts
 * @property {string[]} [options]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 *
 * @typedef {object} Form
 * @property {Parameter[] | null} parameters
 * @property {Record<string, string>} typed
 * @property {Record<string, string>} applied The typed values with which the run was started.
 * @property {Record<string, string>} problems
 * @property {string | null} seed One that no run has used yet.
 * @property {string | null} seedProblem
 * @property {string | null} notice
 */

/** The positions of a slider, unless its parameter has fewer steps. */
const POSITIONS = 100;

/**
 * Between the positions of a slider and round values of its parameter. A range from 1 to a million
 * is logarithmic, since its small values would otherwise be out of reach.
 * @param {number} min
 * @param {number} max
 * @param {number} [step]
 */
function scale(min, max, step) {
  const isWide = min > 0 && max > 100 * min && !(step && (max - min) / step <= POSITIONS);
  const positions = Math.min(step ? Math.round((max - min) / step) : Infinity, POSITIONS);
  const tidy = (/** @type {number} */ value, digits = 12) => Number(value.toPrecision(digits));
  return {
    positions,
    /** @param {number} value */
    positionOf: (value) =>
      positions * (isWide ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min)),
    /** @param {number} position */
    valueAt(position) {
      const share = position / positions;
      if (share === 0 || share === 1) return share ? max : min;
      const value = isWide ? tidy(min * (max / min) ** share, 2) : min + share * (max - min);
      return clamp(tidy(step ? min + Math.round((value - min) / step) * step : value), min, max);
    },
  };
}

/**
 * A slider that types into an input.
 * @param {HTMLInputElement | HTMLSelectElement} input
 * @param {Omit<Parameter, "value">} parameter
 */
function sliderFor(input, { name, min, max, step }) {
  if (typeof min !== "number" || typeof max !== "number" || min >= max) return undefined;
  const { positions, positionOf, valueAt } = scale(min, max, step);
  const slider = make("input", { type: "range", min: "0", max: String(positions), ariaLabel: name });
  slider.oninput = () => {
    input.value = String(valueAt(slider.valueAsNumber));
    input.dispatchEvent(new Event("input"));
  };
  // Several positions may have one value, and the arrow keys must get past them.
  const follow = () => {
    const value = Number(input.value);
    if (!Number.isNaN(value) && valueAt(slider.valueAsNumber) !== value)
      slider.valueAsNumber = positionOf(clamp(value, min, max));
    slider.ariaValueText = input.value;
  };
  return { slider, follow };
}

let fieldCount = 0;

/**
 * @param {Omit<Parameter, "value">} parameter
 * @param {(value: string) => void} onType
 */
function field(parameter, onType) {
  const { name, accepts, options } = parameter;
  const input = options
    ? make("select", {}, ...options.map((option) => new Option(option, option)))
    : make("input", { autocomplete: "off", spellcheck: false });
  const note = make("p", { id: `note-${++fieldCount}`, className: "note" });
  const range = options ? undefined : sliderFor(input, parameter);
  Object.assign(input, { name, title: accepts }).setAttribute("aria-describedby", note.id);
  input.oninput = () => {
    range?.follow();
    onType(input.value);
  };
  // A module's parameter has a long name, which may break after its dot.
  const label = make("label", {}, make("span", {}, name.replaceAll(".", ".\u200b")), input);
  const element = make("div", { className: "field" }, label, range?.slider ?? "", note);

  /**
   * @param {string} value
   * @param {string | null | undefined} problem
   * @param {string} [inUse] The run's value, if this one has yet to be used.
   */
  const show = (value, problem, inUse) => {
    if (input.value !== value) input.value = value;
    range?.follow();
    input.ariaInvalid = String(Boolean(problem));
    note.classList.toggle("wrong", Boolean(problem));
    setText(note, problem ?? (inUse === undefined ? "" : `The run has ${inUse || '""'} until Reset.`));
  };
  return { element, input, show };
}

/** @type {ReturnType<typeof field>[]} */
let fields = [];

const sendSeed = (/** @type {string} */ value) => send({ name: "seed", value }, "seed");
const seed = field({ name: "seed", accepts: "a whole number" }, sendSeed);
seed.input.id = "seed";
byId("seeding").append(seed.element);

/**
 * @param {Form} form
 * @param {number} [seedInUse]
 */
export function showForm(form, seedInUse) {
  const [typed, applied, problems] = [form.typed, form.applied, form.problems].map(
    (texts) => new Map(Object.entries(texts)),
  );
  // If the model has never got as far as its parameters, the values of `--set` can still be put right.
  const parameters = form.parameters ?? [...applied].map(([name, value]) => ({ name, value, accepts: "" }));
  const shapes = parameters.map((parameter) => ({ ...parameter, value: undefined }));
  rebuild(byId("parameters"), shapes, () => {
    fields = shapes.map((shape) =>
      field(shape, (value) => send({ name: "type", parameter: shape.name, value }, `type ${shape.name}`)),
    );
    return fields.map(({ element }) => element);
  });
  parameters.forEach(({ name, value }, at) => {
    const text = typed.get(name) ?? value;
    const isInUse = text === value || text === applied.get(name);
    fields[at].show(text, problems.get(name), isInUse ? undefined : value);
  });

  const used = String(seedInUse ?? "");
  seed.show(form.seed ?? used, form.seedProblem, (form.seed ?? used) === used ? undefined : used);
}

const reset = () => send({ name: "reset" });

byId("form").onsubmit = (event) => {
  event.preventDefault();
  reset();
};
byId("reseed").onclick = () => {
  sendSeed(String(Math.ceil(Math.random() * 1e9)));
  reset();
};
byId("defaults").onclick = () => {
  send({ name: "defaults" });
  reset();
};
