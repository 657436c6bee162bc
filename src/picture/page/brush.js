// Drawing paper, cells and creases on a canvas.

import { DETAILED } from "./camera.js";

/**
 * @typedef {import("./film.js").Ink} Ink
 * @typedef {import("./film.js").Scene} Scene
 * @typedef {import("./camera.js").Camera} Camera
 */

/** The step of each bit of an ink's `ways`. */
const STEPS = [
  [0, -1],
  [1, -1],
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
];

/** In CSS pixels. */
const SMALLEST_DOT = 3;
export const SMALLEST_LETTER = 7;
const SMALLEST_RULED_CELL = 9;
/** How strong the colour is behind a letter that can be read. */
const TINT = 0.3;

export class Brush {
  /** @type {Map<string, string>} */
  #colours = new Map();
  #fill = "";
  #style;
  #palette;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Scene} scene
   * @param {CSSStyleDeclaration} style Where the colours are declared.
   * @param {Map<string, string>} palette
   */
  constructor(context, camera, scene, style, palette) {
    this.context = context;
    this.camera = camera;
    this.scene = scene;
    this.#style = style;
    this.#palette = palette;
    this.ratio = camera.room.ratio;
    this.smallest =
      scene.ground === "plane" ? Math.round(SMALLEST_DOT * this.ratio) : Math.ceil(this.ratio);
    /** The gap between cells, once they are large enough to have one. */
    this.gap =
      scene.ground !== "text" &&
      scene.ground !== "board" &&
      camera.down >= SMALLEST_RULED_CELL * this.ratio
        ? Math.round(this.ratio)
        : 0;
    context.font = `${camera.down * 0.8}px ${style.getPropertyValue("--puz-mono")}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
  }

  /** @param {string} name */
  use(name) {
    if (name !== this.#fill) {
      const colour = this.#colours.get(name) ?? this.#style.getPropertyValue(`--puz-${name}`);
      this.#colours.set(name, colour);
      this.context.fillStyle = this.context.strokeStyle = colour;
      this.#fill = name;
    }
    return this.context;
  }

  /** Like `use`, for that share of a colour on a board. @param {string} name @param {number} share */
  tint(name, share) {
    const tint = `${name} ${share}`;
    if (!this.#colours.has(tint)) {
      const [colour, board] = [name, "board"].map((it) =>
        this.#style.getPropertyValue(`--puz-${it}`),
      );
      this.#colours.set(tint, `color-mix(in srgb, ${colour} ${100 * share}%, ${board})`);
    }
    return this.use(tint);
  }

  /** Draws a scene with no cells on it. @param {Scene} scene */
  paper(scene) {
    const [left, top, width, height] = this.camera.sheet(scene);
    const edge = Math.round(this.ratio);
    const { gap, camera } = this;
    this.use("edge").fillRect(
      left - edge,
      top - edge,
      width + 2 * edge - gap,
      height + 2 * edge - gap,
    );
    this.use("paper").fillRect(left, top, width - gap, height - gap);
    if (gap > 0) {
      const context = this.use("ruling");
      for (const [x, y] of camera.corners()) {
        if (x > left && x < left + width) context.fillRect(x - gap, top, gap, height - gap);
        if (y > top && y < top + height) context.fillRect(left, y - gap, width - gap, gap);
      }
    }
  }

  /** Makes one cell bare paper again. @param {number} x @param {number} y */
  erase(x, y) {
    const [left, top, width, height] = this.camera.box(x, y);
    if (this.gap > 0) this.use("ruling").fillRect(left, top, width, height);
    this.use("paper").fillRect(left, top, width - this.gap, height - this.gap);
  }

  /** Keeps inside the cell, unless it is too small to be seen. @param {number} x @param {number} y @param {Ink} ink */
  cell(x, y, ink) {
    const [left, top, width, height] = this.camera.box(x, y);
    const context = this.use(ink.colour);
    const isReadable = this.camera.down >= SMALLEST_LETTER * this.ratio;
    if (ink.shape === "letters") {
      this.#tile(ink, isReadable ? TINT : 1, left, top, width, height);
      this.use(ink.colour);
      if (isReadable) this.#letters(ink.text, left, top, width, height);
    } else if (ink.shape === "trail" && this.camera.down >= DETAILED) {
      this.#trail(ink.ways, left, top, height);
    } else if (ink.shape === "arrow" && isReadable) {
      this.arrow(ink, left + width / 2, top + height / 2, height / 2);
    } else {
      const side = (/** @type {number} */ length) => Math.max(length - this.gap, this.smallest);
      context.fillRect(left, top, side(width), side(height));
      if (ink.shape === "patch" && isReadable) {
        this.use(ink.colour === "black" ? "white" : "black");
        this.#letters(ink.text, left, top, width, height);
      }
    }
  }

  /** @param {Ink} ink @param {number} x @param {number} y @param {number} radius */
  arrow(ink, x, y, radius) {
    const [dx, dy] = STEPS[Math.log2(ink.ways)];
    const context = this.use(ink.colour);
    context.beginPath();
    for (const [turn, length] of [
      [0, 1],
      [2.4, 1],
      [Math.PI, 0.35],
      [-2.4, 1],
    ]) {
      const angle = Math.atan2(dy, dx) + turn;
      context.lineTo(x + radius * length * Math.cos(angle), y + radius * length * Math.sin(angle));
    }
    context.fill();
  }

  /** A dashed line across the sheet. @param {import("./film.js").Crease} crease */
  crease({ axis, at }) {
    const [left, top, width, height] = this.camera.sheet(this.scene);
    const [x, y] = [this.camera.left(at + 0.5), this.camera.top(at + 0.5)];
    if (axis === "x" ? x < left || x > left + width : y < top || y > top + height) return;
    const context = this.use("red");
    const overhang = 8 * this.ratio;
    context.lineWidth = 2 * Math.round(this.ratio);
    context.setLineDash([7 * this.ratio, 5 * this.ratio]);
    context.beginPath();
    context.moveTo(axis === "x" ? x : left - overhang, axis === "x" ? top - overhang : y);
    context.lineTo(
      axis === "x" ? x : left + width + overhang,
      axis === "x" ? top + height + overhang : y,
    );
    context.stroke();
    context.setLineDash([]);
  }

  /** @param {string} text @param {number} left @param {number} top @param {number} width @param {number} height */
  #letters(text, left, top, width, height) {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    context.fillText(text, left + (width - this.gap) / 2, top + height * 0.53, width);
    context.restore();
  }

  /** A letter's colour, in its cell. @param {Ink} ink @param {number} strength @param {number} left @param {number} top @param {number} width @param {number} height */
  #tile(ink, strength, left, top, width, height) {
    const isOfGrid = ink.colour === "plain" && this.scene.ground !== "text";
    if (ink.rank === 0 || (strength < 1 && !isOfGrid)) return;
    const side = (/** @type {number} */ length) => Math.max(length - this.gap, this.smallest);
    const name = isOfGrid ? `letter ${ink.text}` : ink.colour;
    if (isOfGrid) this.#colours.set(name, this.#palette.get(ink.text) ?? "");
    this.context.globalAlpha = strength;
    this.use(name).fillRect(left, top, side(width), side(height));
    this.context.globalAlpha = 1;
  }

  /** @param {number} ways @param {number} left @param {number} top @param {number} side */
  #trail(ways, left, top, side) {
    const thickness = Math.round(side / 3.3);
    const inset = Math.floor((side - this.gap - thickness) / 2);
    const rest = side - thickness - inset;
    STEPS.forEach(([dx, dy], bit) => {
      if (((ways >> bit) & 1) === 0) return;
      // A square slides from the middle to the edge, one pixel at a time.
      for (let step = 1; step <= rest; step++) {
        const along = (/** @type {number} */ sign) => Math.max(0, inset + sign * step);
        this.context.fillRect(left + along(dx), top + along(dy), thickness, thickness);
      }
    });
    this.context.fillRect(left + inset, top + inset, thickness, thickness);
  }
}
