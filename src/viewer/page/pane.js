// One picture on the page. A map can be zoomed, moved, pointed at and clicked, by pointer or by keys.

import { clamp, make, setText } from "./dom.js";
import { Lens } from "./lens.js";
import { send } from "./link.js";

/**
 * @typedef {import("./lens.js").Point} Point
 * @typedef {object} View
 * @property {number} position By which terrars knows the picture.
 * @property {Point} [mark] Where the followed agent or cell is on it.
 * @property {number[]} [sides] Its columns and rows, if it is a grid.
 */

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 2, "=": 2, "-": 0.5, 0: 0 };

/** The most presses of an arrow key that it takes to cross the view. */
const PRESSES = 100;
/** How far the pointer may move in a click, in pixels. */
const SLACK = 4;

const isInside = (/** @type {Point} */ point) => point.every((share) => share >= 0 && share < 1);

/** @type {Pane | undefined} The one whose value under the pointer is asked for. */
let pointedPane;

export class Pane {
  #figure = make("figure", { className: "picture", tabIndex: 0 });
  #reading = make("span", { className: "pointed", role: "status" });
  #mark = make("i", { className: "mark" });
  #cursor = make("i", { className: "cursor" });
  #whole = this.#zoomButton("Whole map", "Whole map", 0);
  #tools = make(
    "div",
    { className: "tools" },
    this.#whole,
    this.#zoomButton("−", "Zoom out", 0.5),
    this.#zoomButton("+", "Zoom in", 2),
  );
  element = make("div", { className: "pane" }, this.#figure, this.#tools);

  #lens = new Lens();
  #source = "";
  /** @type {View} */
  #view = { position: 0 };
  /** @type {Point | undefined} Where on the map the arrow keys have got to. */
  #keyed;
  /** @type {Point | undefined} Where on the map the pointer, or else that cursor, is. */
  #pointed;
  /** @type {{onMap: Point, start: PointerEvent, isDrag: boolean} | undefined} */
  #press;

  constructor() {
    const figure = this.#figure;
    figure.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    figure.onpointerdown = (event) => this.#onPress(event);
    figure.onpointermove = (event) => this.#onMove(event);
    figure.onpointerup = (event) => this.#onRelease(event);
    figure.onpointercancel = () => (this.#press = undefined);
    // A finger leaves as it lifts, and its reading should stay.
    figure.onpointerleave = (event) => event.pointerType !== "touch" && this.#point(this.#keyed);
    figure.onkeydown = (event) => this.#onKey(event);
    figure.onblur = () => this.#keyed && this.#moveCursor(undefined);
  }

  get isMap() {
    return this.#svg() !== null;
  }

  /**
   * @param {string} html
   * @param {View} view
   * @param {string} unit The clock's, which a Map does not know.
   */
  show(html, view, unit) {
    if (html !== this.#source) this.#figure.innerHTML = this.#source = html;
    const moment = this.#figure.querySelector(".moment");
    if (moment) setText(moment, moment.textContent.replace("time", unit));
    this.#view = view;
    this.#tools.hidden = !this.isMap;
    this.#draw();
  }

  /** @param {string | null} text What is under the pointer, on whichever map that is. */
  showPointed(text) {
    setText(this.#reading, (pointedPane === this && text) || "");
  }

  #svg() {
    return /** @type {SVGSVGElement | null} */ (this.#figure.querySelector(".map > svg"));
  }

  #draw() {
    const svg = this.#svg();
    if (!svg) return;
    const { zoom, corner } = this.#lens;
    const ground = /** @type {SVGRectElement} */ (svg.querySelector(".ground"));
    const [width, height] = [ground.width.baseVal.value, ground.height.baseVal.value];
    svg.setAttribute(
      "viewBox",
      [corner[0] * width, corner[1] * height, width / zoom, height / zoom].join(" "),
    );
    this.element.classList.toggle("zoomed", zoom > 1);
    this.#whole.ariaDisabled = String(zoom === 1);
    this.#place(this.#mark, this.#view.mark);
    this.#place(this.#cursor, this.#keyed);
    this.#placeReading();
  }

  /** The reading keeps within the map's sides, and above the point where there is room. */
  #placeReading() {
    this.#place(this.#reading, this.#pointed);
    if (!this.#pointed) return;
    const [across, down] = this.#lens.toView(this.#pointed);
    this.#reading.style.translate = `${-100 * across}% ${down < 0.2 ? "20px" : "calc(-100% - 16px)"}`;
  }

  /**
   * @param {HTMLElement} sign
   * @param {Point} [onMap]
   */
  #place(sign, onMap) {
    const inView = onMap && this.#lens.toView(onMap);
    if (!inView?.every((share) => share >= 0 && share <= 1)) return sign.remove();
    Object.assign(sign.style, { left: `${100 * inView[0]}%`, top: `${100 * inView[1]}%` });
    if (!sign.isConnected) this.#svg()?.parentElement?.append(sign);
  }

  /**
   * @param {string} text
   * @param {string} ariaLabel
   * @param {number} factor
   */
  #zoomButton(text, ariaLabel, factor) {
    return make("button", { className: "small", ariaLabel, onclick: () => this.#zoom(factor) }, text);
  }

  /** Zooms on the cursor, or else on what is followed, or else on the middle. */
  #zoom(/** @type {number} */ factor) {
    const centre = this.#keyed ?? this.#view.mark ?? this.#lens.toMap([0.5, 0.5]);
    this.#lens.magnify(factor, [0.5, 0.5]);
    this.#lens.align(centre, [0.5, 0.5]);
    this.#draw();
  }

  /** Where an event is in the view. It may be outside, as on the legend. */
  #inView(/** @type {MouseEvent} */ { clientX, clientY }) {
    const box = this.#svg()?.getBoundingClientRect();
    return box ? [(clientX - box.left) / box.width, (clientY - box.top) / box.height] : [-1, -1];
  }

  #spot(/** @type {Point} */ at) {
    return { picture: this.#view.position, at };
  }

  /** @param {Point} [onMap] */
  #point(onMap) {
    if (!onMap && pointedPane !== this) return;
    if (pointedPane !== this || !onMap) pointedPane?.showPointed(null);
    [pointedPane, this.#pointed] = [onMap && this, onMap];
    this.#placeReading();
    send({ name: "point", spot: onMap && this.#spot(onMap) }, "point");
  }

  #onWheel(/** @type {WheelEvent} */ event) {
    const inView = this.#inView(event);
    // Over the whole map, the wheel still scrolls down the page.
    if (!isInside(inView) || (this.#lens.zoom === 1 && event.deltaY >= 0)) return;
    event.preventDefault();
    this.#lens.magnify(2 ** (-event.deltaY / 300), inView);
    this.#draw();
  }

  #onPress(/** @type {PointerEvent} */ event) {
    const inView = this.#inView(event);
    if (event.button !== 0 || !isInside(inView)) return;
    this.#press = { onMap: this.#lens.toMap(inView), start: event, isDrag: false };
    this.#figure.setPointerCapture(event.pointerId);
    this.#keyed = undefined;
    this.#point(this.#press.onMap);
  }

  #onMove(/** @type {PointerEvent} */ event) {
    const [inView, press] = [this.#inView(event), this.#press];
    this.#figure.classList.toggle("aimed", isInside(inView));
    if (!press) return this.#point(isInside(inView) ? this.#lens.toMap(inView) : this.#keyed);
    press.isDrag ||= Math.hypot(event.x - press.start.x, event.y - press.start.y) > SLACK;
    if (press.isDrag) this.#lens.align(press.onMap, inView);
    this.#draw();
  }

  #onRelease(/** @type {PointerEvent} */ event) {
    const press = this.#press;
    this.#press = undefined;
    if (press?.start.pointerId === event.pointerId && !press.isDrag)
      send({ name: "follow", spot: this.#spot(press.onMap) });
  }

  /** @param {Point} [onMap] */
  #moveCursor(onMap) {
    this.#keyed = onMap;
    if (onMap) this.#lens.reveal(onMap);
    this.#point(onMap);
    this.#draw();
  }

  /**
   * The middle of the cell that is some presses away from the cursor.
   * @param {number[]} presses Across and down.
   */
  #cursorAfter(presses) {
    const from = this.#keyed ?? this.#view.mark ?? this.#lens.toMap([0.5, 0.5]);
    return from.map((share, axis) => {
      const cells = this.#view.sides?.[axis] ?? Math.round(PRESSES * this.#lens.zoom);
      const stride = Math.ceil(cells / this.#lens.zoom / PRESSES);
      return (clamp(Math.floor(share * cells) + stride * presses[axis], 0, cells - 1) + 0.5) / cells;
    });
  }

  #onKey(/** @type {KeyboardEvent} */ event) {
    if (!this.isMap || event.ctrlKey || event.altKey || event.metaKey) return;
    const [arrow, factor] = [ARROWS[event.key], ZOOMS[event.key]];
    if (arrow) {
      this.#moveCursor(this.#cursorAfter(arrow.map((way) => way * (event.shiftKey ? 10 : 1))));
    } else if (factor !== undefined) {
      this.#zoom(factor);
    } else if (event.key === "Enter" || event.key === " ") {
      const onMap = this.#cursorAfter([0, 0]);
      this.#moveCursor(onMap);
      send({ name: "follow", spot: this.#spot(onMap) });
    } else if (event.key === "Escape") {
      this.#moveCursor(undefined);
      send({ name: "unfollow" });
    } else return;
    event.preventDefault();
  }
}
