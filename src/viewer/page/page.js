// The viewer's page. It shows the state that terrars sends, and keeps only its zoom to itself.

import { showControls, showGone } from "./controls.js";
import { byId, make, rebuild, setText, table } from "./dom.js";
import { showForm } from "./form.js";
import { isCurrent, listen, send } from "./link.js";
import { showOutput } from "./output.js";
import { Pane } from "./pane.js";

/** @type {import("./link.js").Panel | undefined} */
let panel;
/** @type {import("./link.js").Scene | undefined} */
let scene;
/** @type {Pane[]} */
const panes = [];

/** @param {import("./link.js").Scene} scene */
function showScene({ title, unit = "time", events: [heading, ...events], waiting, cards, pictures, views }) {
  document.title = title;
  setText(byId("title"), title);
  setText(byId("waiting"), String(waiting));
  const rows = events.length ? [[unit, ...heading.slice(1)], ...events] : [];
  rebuild(byId("events"), rows, () => [table(rows)]);

  byId("followed").hidden = !cards.length;
  rebuild(byId("cards"), cards, () =>
    cards.flatMap((card) => [make("h2", {}, card.title), table(card.rows)]),
  );

  panes.splice(pictures.length).forEach(({ element }) => element.remove());
  pictures.forEach((html, at) => {
    if (!panes[at]) byId("pictures").append((panes[at] = new Pane()).element);
    panes[at].show(html, views[at], unit);
  });
  byId("hint").hidden = !panes.some((pane) => pane.isMap);
}

function showPanel() {
  if (!panel) return;
  const { controls, form, warnings, missing, pointed, failure } = panel;
  showControls(panel, scene);
  if (isCurrent(panel)) showForm(form, scene?.seed);
  // Part-way through a step the run answers no pointer, so its last answer may be of another place.
  const isOccupied = (controls.busy ?? controls.held) !== null;
  panes.forEach((pane) => pane.showPointed(isOccupied || !controls.steering ? null : pointed));

  // The scene is then that of an earlier reading.
  const isOutdated = controls.starting || failure !== null;
  document.body.classList.toggle("outdated", failure !== null || (isOutdated && isOccupied));
  const gone = missing.map((path) => `${path} is gone. Put it back to read the model again.`);
  const notices = [...gone, form.notice ?? [], ...warnings, ...(isOutdated ? [] : (scene?.troubles ?? []))];
  setText(byId("warnings"), notices.flat().join("\n"));

  const problem = (isOutdated ? failure : scene?.problem) ?? "";
  const isNew = problem && problem !== byId("problem").textContent;
  setText(byId("problem"), problem);
  if (isNew) byId("problem").scrollIntoView({ block: "end" });
}

byId("unfollow").onclick = () => send({ name: "unfollow" });

listen((newPanel, newScene) => {
  [panel, scene] = [newPanel, newScene ?? scene];
  if (newScene) showScene(newScene);
  showOutput(panel.output);
  showPanel();
}, showPanel).catch(showGone);
