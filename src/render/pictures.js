// Reads out the numbers of the charts on a page, for a pointer, a finger or the arrow keys.
// The page may replace the content of a figure at any time, so all listeners are on the document.
{
  /**
   * @typedef {[curve: number, across: number, down: number, value: string]} Point In shares of the plot.
   * @typedef {[heading: string, points: Point[]]} Stop The points of one time, or of one x.
   * @typedef {{isScattered: boolean, curves: [label: string, color: string][], stops: Stop[]}} Readings
   * @typedef {(readings: Readings, box: DOMRect) => number} Choice Gives the index of a stop.
   */

  /** @type {WeakMap<HTMLElement, Readings>} */
  const parsed = new WeakMap();

  /**
   * What is being read: its figure, how its stop is chosen, and the stop that this gave.
   * @type {{figure: Element, choose: Choice, at: number} | undefined}
   */
  let reading;

  const plotOf = (/** @type {Element | undefined} */ figure) =>
    /** @type {HTMLElement | null | undefined} */ (figure?.querySelector("[data-readings]"));

  const figureOf = (/** @type {Event} */ { target }) =>
    (target instanceof Element && target.closest(".picture")) || undefined;

  /**
   * @param {string} tag
   * @param {string} className
   * @param {...(Node | string)} children Strings stay text.
   */
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };

  /** One element for the whole page, so that a screen reader says each change. */
  const output = make("output", "reading");
  const dots = make("div", "dots");

  const dot = (/** @type {string} */ color) => {
    const element = make("i", "dot");
    element.style.background = color;
    return element;
  };

  const hide = () => {
    reading = undefined;
    changes.disconnect();
    output.remove();
    dots.remove();
  };

  const show = () => {
    const plot = plotOf(reading?.figure);
    if (!reading || !plot) return hide();
    /** @type {Readings} */
    const readings = parsed.get(plot) ?? JSON.parse(plot.dataset.readings ?? "");
    parsed.set(plot, readings);
    if (!readings.stops.length) return hide();
    const chosen = reading.choose(readings, plot.getBoundingClientRect());
    reading.at = Math.max(0, Math.min(chosen, readings.stops.length - 1));

    const [heading, points] = readings.stops[reading.at];
    const lines = points.map(([curve, , , value]) => {
      const [label, color] = readings.curves[curve];
      return make("span", "", dot(color), label ? `${label}: ${value}` : value);
    });
    output.replaceChildren(make("b", "", heading), ...lines);
    const marks = points.map(([curve, across, down]) => {
      const mark = dot(readings.curves[curve][1]);
      Object.assign(mark.style, { left: `${100 * across}%`, top: `${100 * down}%` });
      return mark;
    });
    dots.replaceChildren(...marks);
    if (output.parentNode !== plot) plot.append(dots, output);

    // The text keeps to the side away from the points, and near them in a tall plot.
    const [, across, down] = points[0];
    output.classList.toggle("left", across > 0.5);
    const top = Math.max(0, down * plot.clientHeight - 320);
    output.style.top = `${top}px`;
  };

  const changes = new MutationObserver(show);

  /**
   * @param {Element} figure
   * @param {Choice} choose
   */
  const read = (figure, choose) => {
    reading = { figure, choose, at: 0 };
    changes.disconnect();
    changes.observe(figure, { childList: true });
    show();
  };

  /**
   * Chooses the stop nearest to a point of the window. Along a line, height only settles a tie.
   * @param {PointerEvent} event
   * @returns {Choice}
   */
  const nearest =
    ({ clientX, clientY }) =>
    ({ isScattered, stops }, box) => {
      let [best, least] = [0, Infinity];
      stops.forEach(([, points], at) => {
        for (const [, across, down] of points) {
          const x = Math.abs(box.left + across * box.width - clientX);
          const y = Math.abs(box.top + down * box.height - clientY);
          const distance = isScattered ? Math.hypot(x, y) : 1e4 * Math.max(x, 0.5) + y;
          if (distance < least) [best, least] = [at, distance];
        }
      });
      return best;
    };

  const point = (/** @type {PointerEvent} */ event) => {
    const figure = figureOf(event);
    const box = plotOf(figure)?.getBoundingClientRect();
    const isOver = box && event.clientY > box.top - 10 && event.clientY < box.bottom + 24;
    if (figure && isOver) read(figure, nearest(event));
    else hide();
  };

  /** @type {Record<string, number | undefined>} */
  const MOVES = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

  document.addEventListener("pointermove", point);
  document.addEventListener("pointerdown", point);
  document.addEventListener("focusout", (event) => event.target === reading?.figure && hide());
  document.addEventListener("keydown", (event) => {
    const [figure, move] = [figureOf(event), MOVES[event.key]];
    if (event.key === "Escape") hide();
    if (!figure || !move || !plotOf(figure) || event.altKey || event.metaKey) return;
    event.preventDefault();
    // The first key goes to the end that it leads away from.
    const start = Math.abs(move) === Infinity ? move : -move * Infinity;
    const at = reading?.figure === figure ? reading.at + move : start;
    read(figure, () => at);
  });
}
