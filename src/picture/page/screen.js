// The canvas that a film is seen on, with its pan and zoom.

import { drawBoard } from "./board.js";
import { Brush, SMALLEST_LETTER } from "./brush.js";
import { Camera, allowedScale, between, clamp, fitting } from "./camera.js";
import { drawFold } from "./folding.js";
import { drawGraph } from "./graph.js";
import { paletteOf } from "./palette.js";

/**
 * @typedef {import("./film.js").Film} Film
 * @typedef {import("./camera.js").View} View
 */

/** A letter's width, as a share of its height. */
const LETTER_ASPECT = 0.5;
/** The share of a fold's time in which the flap turns. In the rest, the view closes in. */
const TURNING = 0.68;
/** In CSS pixels. */
const WALKER_RADIUS = 9;
const MOST_IN_KEY = 12;
/** A sheet with more dots than this is not seen to fold, as each drawing would take too long. */
const MOST_FOLDED = 100_000;

const eased = (/** @type {number} */ share) => (1 - Math.cos(Math.PI * clamp(share, 0, 1))) / 2;

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

export class Screen {
  /** `null` fits each frame to the canvas. @type {View | null} */
  #zoomed = null;
  #follows = true;
  /** The paper and its cells, kept so that only changes need drawing. */
  #layer = document.createElement("canvas");
  /** What the layer was drawn for. */
  #layerKey = "";
  #canvas;
  #film;
  #gridAspect;
  #palette;

  /** @param {HTMLCanvasElement} canvas @param {Film} film */
  constructor(canvas, film) {
    this.#canvas = canvas;
    this.#film = film;
    this.#palette = paletteOf(film.show);
    const longest = film.show.inks.reduce((most, ink) => Math.max(most, [...ink.text].length), 1);
    this.#gridAspect = longest > 1 ? (longest + 1) * LETTER_ASPECT : 1;
  }

  get isZoomed() {
    return this.#closeUp() !== null;
  }

  /** What each colour stands for, while the letters are too small to tell. */
  get key() {
    const isNeeded =
      this.#film.scene.ground === "grid" && this.#view().scale < SMALLEST_LETTER * devicePixelRatio;
    return isNeeded && this.#palette.size <= MOST_IN_KEY ? [...this.#palette] : [];
  }

  get #room() {
    return { width: this.#canvas.width, height: this.#canvas.height, ratio: devicePixelRatio };
  }

  get #aspect() {
    return { text: LETTER_ASPECT, grid: this.#gridAspect, plane: 1, board: 1 }[
      this.#film.scene.ground
    ];
  }

  #fitting(scene = this.#film.scene) {
    return fitting(scene, this.#aspect, this.#room);
  }

  /** The user's view, unless that would show the scene smaller than fitting it does. */
  #closeUp(scene = this.#film.scene) {
    return this.#zoomed && this.#zoomed.scale > this.#fitting(scene).scale ? this.#zoomed : null;
  }

  fit() {
    this.#zoomed = null;
    this.#follows = true;
  }

  /** Keeps still the point that is this many CSS pixels from the middle. @param {number} factor */
  zoom(factor, dx = 0, dy = 0) {
    const view = this.#closeUp() ?? this.#fitting();
    const scale = allowedScale(view.scale * factor, this.#room);
    if (scale <= this.#fitting().scale) return this.fit();
    const shift = devicePixelRatio * (1 / view.scale - 1 / scale);
    this.#zoomed = { scale, x: view.x + (dx * shift) / this.#aspect, y: view.y + dy * shift };
  }

  /** Moves the view by CSS pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    if (this.#zoomed && this.isZoomed) {
      const cells = devicePixelRatio / this.#zoomed.scale;
      this.#zoomed.x += (dx * cells) / this.#aspect;
      this.#zoomed.y += dy * cells;
      this.#follows = false;
    }
  }

  /** @param {number} folded How far the fold after this frame has got, from 0 to 1. */
  draw(folded) {
    const { scene, index } = this.#film;
    const context = contextOf(this.#canvas);
    const style = getComputedStyle(this.#canvas);
    const brushFor = (/** @type {View} */ view, snaps = true) =>
      new Brush(
        context,
        new Camera(view, this.#aspect, this.#room, snaps),
        scene,
        style,
        this.#palette,
      );
    if (this.#canvas.width * this.#canvas.height === 0) return;
    context.clearRect(0, 0, this.#canvas.width, this.#canvas.height);

    const view = this.#view();
    if (scene.crease && folded > 0 && this.#film.cellCount <= MOST_FOLDED) {
      const next = this.#film.sceneOf(index + 1);
      const goal = this.#closeUp(next) ?? this.#fitting(next);
      const closing = eased((folded - TURNING) / (1 - TURNING));
      const brush = brushFor(between(view, goal, closing), closing === 0);
      return drawFold(brush, this.#film, scene.crease, eased(folded / TURNING));
    }
    if (scene.graph) return drawGraph(brushFor(view, false), scene.graph);
    const brush = brushFor(view);
    if (scene.ground === "board") return drawBoard(brush, this.#film);
    this.#updateLayer(brush.camera, style);
    context.drawImage(this.#layer, 0, 0);
    if (scene.crease) brush.crease(scene.crease);
    this.#drawWalker(brush);
  }

  /** The view for this frame: inside the scene, and with the walker in sight. */
  #view() {
    const { scene, latestChange } = this.#film;
    const view = this.#closeUp();
    if (!view) return this.#fitting();
    const { width, height } = this.#room;
    const halves = { x: width / (2 * view.scale * this.#aspect), y: height / (2 * view.scale) };
    for (const [axis, length] of /** @type {const} */ ([
      ["x", scene.width],
      ["y", scene.height],
    ])) {
      if (this.#follows && scene.follows && latestChange) {
        const slack = halves[axis] * 0.6;
        view[axis] = clamp(view[axis], latestChange[axis] - slack, latestChange[axis] + slack);
      }
      const margin = Math.min(halves[axis] * 0.95, length / 2);
      view[axis] = clamp(view[axis], scene[axis] + margin, scene[axis] + length - margin);
    }
    return view;
  }

  /** @param {Camera} camera @param {CSSStyleDeclaration} style */
  #updateLayer(camera, style) {
    const [{ scene, show }, changed] = [this.#film, this.#film.takeChanged()];
    const theme = style.getPropertyValue("--puz-paper");
    const key = [
      camera.key,
      scene.x,
      scene.y,
      scene.width,
      scene.height,
      scene.ground,
      theme,
    ].join();
    const isCurrent = key === this.#layerKey;
    this.#layerKey = key;
    if (this.#layer.width !== camera.room.width) this.#layer.width = camera.room.width;
    if (this.#layer.height !== camera.room.height) this.#layer.height = camera.room.height;
    const brush = new Brush(contextOf(this.#layer), camera, scene, style, this.#palette);

    // Cells that overlap cannot be erased one by one, but they can be painted over.
    const areApart = Math.min(camera.across, camera.down) >= brush.smallest;
    const areSolid = () => changed?.every(({ ink }) => show.inks[ink].shape !== "letters");
    const isPatched = isCurrent && changed && (areApart || areSolid());
    const stale = isPatched
      ? changed.filter((cell) => camera.sees(cell.x, cell.y) && contains(scene, cell))
      : this.#film.seenBy(camera);
    if (isPatched) {
      for (const { x, y } of stale) brush.erase(x, y);
    } else {
      brush.context.clearRect(0, 0, camera.room.width, camera.room.height);
      brush.paper(scene);
    }
    /** @type {import("./film.js").Cell[][]} */
    const byRank = [];
    for (const cell of stale) {
      if (cell.ink > 0) (byRank[show.inks[cell.ink].rank] ??= []).push(cell);
    }
    for (const { x, y, ink } of byRank.flat()) brush.cell(x, y, show.inks[ink]);
  }

  /** Draws the walker larger, where its own cell is too small to spot. @param {Brush} brush */
  #drawWalker(brush) {
    const { latestChange, show } = this.#film;
    const radius = WALKER_RADIUS * brush.ratio;
    if (
      latestChange &&
      show.inks[latestChange.ink].shape === "arrow" &&
      brush.camera.down < 2 * radius
    ) {
      const { x, y, ink } = latestChange;
      brush.arrow(show.inks[ink], brush.camera.left(x + 0.5), brush.camera.top(y + 0.5), radius);
    }
  }
}

/** @param {import("./film.js").Scene} scene @param {import("./film.js").Cell} cell */
function contains(scene, { x, y }) {
  return x >= scene.x && x < scene.x + scene.width && y >= scene.y && y < scene.y + scene.height;
}
