// The page's link to terrars: commands go out, and states come back.

/**
 * @typedef {object} Panel What terrars knows even while the model is busy.
 * @property {number} version
 * @property {import("./controls.js").Controls} controls
 * @property {import("./form.js").Form} form
 * @property {import("./output.js").Piece} output
 * @property {string[]} warnings
 * @property {string[]} missing The model's files that have gone.
 * @property {string | null} pointed What is under the pointer.
 * @property {string | null} failure Why there is no run.
 */

/**
 * @typedef {object} Scene The run, as it was last drawn between two steps.
 * @property {string} title
 * @property {number} seed
 * @property {number} [time]
 * @property {number} [finalTime]
 * @property {string} [unit]
 * @property {number} naturalSpeed
 * @property {boolean} ended
 * @property {string} [problem] The error that has ended the run.
 * @property {string[]} troubles Why some things cannot be shown.
 * @property {string[][]} events
 * @property {number} waiting
 * @property {{title: string, rows: string[][]}[]} cards
 * @property {string[]} pictures HTML in which terrars has escaped the model's text.
 * @property {import("./pane.js").View[]} views One for each picture.
 */

/** Commands go one at a time, so that they keep their order. */
const waiting = /** @type {{command: object, topic?: string}[]} */ ([]);

/** The first version that shows the effect of all that was sent. */
let caughtUp = 0;
let onCaughtUp = () => {};

async function deliver() {
  for (; waiting.length; waiting.shift()) {
    const body = JSON.stringify(waiting[0].command);
    // If terrars has stopped, `listen` finds out.
    const answer = fetch("command", { method: "POST", body }).then((response) => response.json());
    caughtUp = await answer.catch(() => caughtUp);
  }
  onCaughtUp();
}

/**
 * @param {object} command
 * @param {string} [topic] A command replaces the one before it, if that has the same topic and has not left.
 */
export function send(command, topic) {
  if (topic && waiting.length > 1 && waiting.at(-1)?.topic === topic) waiting.pop();
  if (waiting.push({ command, topic }) === 1) void deliver();
}

/** Whether a panel knows of all that was done on this page. An older one must not undo typing. */
export const isCurrent = (/** @type {Panel} */ panel) => !waiting.length && panel.version >= caughtUp;

/**
 * Asks for each state only when the last is on the screen, so a slow page just sees fewer. It fails
 * when terrars has stopped.
 * @param {(panel: Panel, scene: Scene | null) => void} show Gets a scene only if there is a new one.
 * @param {() => void} refresh Called when terrars has taken all the commands.
 */
export async function listen(show, refresh) {
  onCaughtUp = refresh;
  for (let [version, printed] = [0, 0]; ;) {
    const response = await fetch(`state/${version}/${printed}`);
    if (response.status === 204) continue;
    const { panel, scene } = await response.json();
    [version, printed] = [panel.version, panel.output.end];
    show(panel, scene);
    await new Promise(requestAnimationFrame);
  }
}
