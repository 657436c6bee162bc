// Where cells lie on the canvas. All lengths are in the device's own pixels.

/**
 * @typedef {import("./film.js").Scene} Scene
 * @typedef {{width: number, height: number, ratio: number}} Room A canvas, and its pixel ratio.
 * @typedef {{scale: number, x: number, y: number}} View A cell's height, and the point in the middle.
 */

/** From this height on, a cell is a whole number of pixels and has room for a shape. */
export const DETAILED = 3;

/** In CSS pixels. */
const MARGIN = 8;
const LARGEST_FITTED_CELL = 40;
const LARGEST_FITTED_SQUARE = 64;
const LARGEST_CELL = 96;

/** The closest view of a whole scene. @param {Scene} scene @param {number} aspect @param {Room} room */
export function fitting(scene, aspect, room) {
  // A sheet needs room to fold in.
  const share = scene.crease ? 0.93 : 1;
  const inside = (/** @type {number} */ length) =>
    Math.max(1, (length - 2 * MARGIN * room.ratio) * share);
  const scale = Math.min(
    inside(room.width) / (scene.width * aspect),
    inside(room.height) / scene.height,
    (scene.ground === "board" ? LARGEST_FITTED_SQUARE : LARGEST_FITTED_CELL) * room.ratio,
  );
  return {
    scale: scale < DETAILED ? scale : Math.floor(scale),
    x: scene.x + scene.width / 2,
    y: scene.y + scene.height / 2,
  };
}

/** @param {number} scale @param {Room} room */
export function allowedScale(scale, room) {
  return Math.min(scale, LARGEST_CELL * room.ratio);
}

/** The view that is `share` of the way from one to another. @param {View} from @param {View} to @param {number} share */
export function between(from, to, share) {
  const scale = 1 / ((1 - share) / from.scale + share / to.scale);
  return { scale, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export class Camera {
  #left;
  #top;

  /**
   * @param {View} view
   * @param {number} aspect A cell's width over its height.
   * @param {Room} room
   * @param {boolean} snaps Whether cells keep to whole pixels, which is crisp but moves in jumps.
   */
  constructor(view, aspect, room, snaps) {
    const whole = snaps && view.scale >= DETAILED ? Math.round : Number;
    this.room = room;
    this.down = whole(view.scale);
    this.across = whole(this.down * aspect);
    // Far from the origin, only differences of coordinates keep their precision.
    this.anchor = { x: Math.floor(view.x), y: Math.floor(view.y) };
    this.#left = Math.round(room.width / 2 - (view.x - this.anchor.x) * this.across);
    this.#top = Math.round(room.height / 2 - (view.y - this.anchor.y) * this.down);
    this.key = [this.across, this.down, this.left(0), this.top(0), room.width, room.height].join();
  }

  /** @param {number} x */
  left(x) {
    return Math.round(this.#left + (x - this.anchor.x) * this.across);
  }

  /** @param {number} y */
  top(y) {
    return Math.round(this.#top + (y - this.anchor.y) * this.down);
  }

  /**
   * The pixels of a rectangle of cells, as left, top, width and height.
   * @param {number} x @param {number} y
   * @returns {[number, number, number, number]}
   */
  box(x, y, width = 1, height = 1) {
    const left = this.left(x);
    const top = this.top(y);
    return [left, top, this.left(x + width) - left, this.top(y + height) - top];
  }

  /** Like `box` for a whole scene, cut to just beyond the canvas. @param {Scene} scene */
  sheet(scene) {
    const { width, height } = this.room;
    const [left, right] = [scene.x, scene.x + scene.width].map((x) =>
      clamp(this.left(x), -9, width + 9),
    );
    const [top, bottom] = [scene.y, scene.y + scene.height].map((y) =>
      clamp(this.top(y), -9, height + 9),
    );
    return /** @type {const} */ ([left, top, Math.max(1, right - left), Math.max(1, bottom - top)]);
  }

  /** The pixels of cells' corners along a diagonal, which meet every grid line in sight. */
  *corners() {
    const reach = Math.ceil(Math.max(this.room.width, this.room.height) / this.down);
    for (let offset = -reach; offset <= reach; offset++) {
      yield [this.left(this.anchor.x + offset), this.top(this.anchor.y + offset)];
    }
  }

  /** @param {number} x @param {number} y */
  sees(x, y) {
    const { width, height } = this.room;
    return (
      this.left(x + 1) >= 0 && this.left(x) < width && this.top(y + 1) >= 0 && this.top(y) < height
    );
  }
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
