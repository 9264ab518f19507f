// The part of a map that is in view.

import { clamp } from "./dom.js";

/** @typedef {number[]} Point Shares of a width and of a height, from the top left. */

const MAX_ZOOM = 200;

export class Lens {
  zoom = 1;
  /** @type {Point} The point of the map at the top left of the view. */
  corner = [0, 0];

  /** @param {Point} point In the view. */
  toMap(point) {
    return point.map((share, axis) => this.corner[axis] + share / this.zoom);
  }

  /** @param {Point} point On the map. */
  toView(point) {
    return point.map((share, axis) => (share - this.corner[axis]) * this.zoom);
  }

  /**
   * Brings a point of the map as near to a point of the view as the map's edges allow.
   * @param {Point} onMap
   * @param {Point} inView
   */
  align(onMap, inView) {
    this.corner = onMap.map((share, axis) => clamp(share - inView[axis] / this.zoom, 0, 1 - 1 / this.zoom));
  }

  /**
   * @param {number} factor
   * @param {Point} inView The point that stays where it is.
   */
  magnify(factor, inView) {
    const onMap = this.toMap(inView);
    this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    this.align(onMap, inView);
  }

  /**
   * Moves no more than it must to have a point in view.
   * @param {Point} onMap
   */
  reveal(onMap) {
    this.align(
      onMap,
      this.toView(onMap).map((share) => clamp(share, 0.05, 0.95)),
    );
  }
}
