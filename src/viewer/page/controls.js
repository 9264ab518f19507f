// The bar at the top: Play, Step, the speed, the clock, and what the run is doing.

import { byId, setText } from "./dom.js";
import { isCurrent, send } from "./link.js";

/**
 * @typedef {object} Controls
 * @property {boolean} playing
 * @property {number | null} speed The one that a user has chosen.
 * @property {boolean} steering False while the run is at the REPL's prompt.
 * @property {boolean} starting
 * @property {number | null} busy The seconds that a long step, or the start, has taken so far.
 * @property {string | null} held The line at which Pause holds the run, part-way through a step.
 * @typedef {import("./link.js").Panel} Panel
 * @typedef {import("./link.js").Scene} Scene
 */

/** Steps a second. Zero is as fast as the model goes. */
const SPEEDS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10000, 0];

const [play, slider] = [byId("play"), byId("speed")];
let isRunning = false;

/** @param {number} speed */
function showRate(speed) {
  const text = speed ? `${Number(speed.toPrecision(1))} step${speed === 1 ? "" : "s"} a second` : "fastest";
  setText(byId("rate"), text);
  slider.ariaValueText = text;
}

/** @param {number} speed */
function showSpeed(speed) {
  const nearest = SPEEDS.findLastIndex((each) => each && each < 1.8 * speed);
  slider.valueAsNumber = speed ? nearest : SPEEDS.length - 1;
  showRate(speed);
}

const timeText = (/** @type {number} */ time) =>
  Number(Math.abs(time) < 1e4 ? time.toPrecision(6) : time.toFixed(2));

/** @param {Scene} scene */
function clock({ time, finalTime, unit = "time", ended, problem }) {
  const ending = problem ? "failed" : ended ? "ended" : "";
  if (time === undefined) return ending || "not started";
  const rest = ending ? `, ${ending}` : finalTime === undefined ? "" : ` of ${timeText(finalTime)}`;
  return `${unit} ${timeText(time)}${rest}`;
}

/**
 * @param {Panel} panel
 * @param {Scene} [scene]
 */
function status({ controls: { steering, starting, busy, held }, form, failure }, scene) {
  const work = starting ? "the model's start" : "a step";
  if (!steering) return "The run is at the prompt. Type :view there to come back.";
  if (held !== null)
    return `Paused part-way through ${work}${held && `, at ${held}`}. Play goes on, and Reset starts again.`;
  if (busy) return `Still running ${work}, for ${busy} s. Pause, Reset or saving the model stops it.`;
  if (form.seedProblem || Object.keys(form.problems).length)
    return `Reset cannot use the form: ${[...Object.values(form.problems), form.seedProblem][0]}.`;
  if (!starting && (failure ?? scene?.problem)) return "The run has failed. Save a fix, or press Reset.";
  return "";
}

/**
 * @param {Panel} panel
 * @param {Scene} [scene]
 */
export function showControls(panel, scene) {
  const { playing, speed, steering, starting, busy, held } = panel.controls;
  const isOver = !starting && Boolean(panel.failure ?? (scene?.ended || scene?.problem));
  isRunning = (playing && !isOver) || busy !== null;
  setText(play, isRunning ? "Pause" : "Play");
  // They keep the keyboard's focus, which `disabled` would lose.
  play.ariaDisabled = byId("step").ariaDisabled = String(
    !steering || (isOver && !isRunning && held === null),
  );
  byId("reset").ariaDisabled = String(!steering);
  byId("busy").hidden = !isRunning;
  setText(byId("time"), panel.failure ? "failed" : starting || !scene ? "starting" : clock(scene));
  setText(byId("status"), status(panel, scene));
  if (isCurrent(panel)) showSpeed(speed ?? scene?.naturalSpeed ?? 10);
}

export function showGone() {
  setText(byId("time"), "terrars has stopped");
  setText(byId("status"), "");
  byId("busy").hidden = true;
  document.querySelectorAll("header button, form button").forEach((button) => (button.ariaDisabled = "true"));
}

play.onclick = () => send({ name: isRunning ? "pause" : "play" });
byId("step").onclick = () => send({ name: "step" });
slider.max = String(SPEEDS.length - 1);
slider.oninput = () => {
  const speed = SPEEDS[slider.valueAsNumber];
  showRate(speed);
  send({ name: "speed", speed }, "speed");
};
