// One frame of a show with all its cells, and the way to any other.

/**
 * @typedef {object} Ink How a cell looks.
 * @property {string} text
 * @property {string} colour The end of a `--puz-…` name in the styles.
 * @property {"letters" | "block" | "patch" | "trail" | "arrow"} shape
 * @property {number} ways One bit for each of eight directions, clockwise from up.
 * @property {number} rank Where cells overlap, the highest is seen.
 * @property {Face} face
 *
 * @typedef {object} Face How a clue or a mark looks on a board.
 * @property {number} tint The share of the ink's colour in the cell's ground.
 * @property {string} letters Their colour.
 * @property {number} size Their height, in cells.
 *
 * @typedef {object} Path Strokes that look alike. Lengths are in cells from the scene's corner.
 * @property {string} colour
 * @property {number} width
 * @property {CanvasLineCap} cap
 * @property {number[]} ends Four numbers each: from one x and y to another.
 *
 * @typedef {{axis: "x" | "y", at: number}} Crease
 *
 * @typedef {object} Scene What a run of frames has in common.
 * @property {number} start Its first frame.
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {"plane" | "grid" | "text" | "board"} ground
 * @property {Crease | null} crease The fold that leads to the next frame.
 * @property {boolean} follows Whether a close view keeps the latest change in sight.
 * @property {Graph | null} graph What to draw instead of the cells.
 * @property {Path[]} paths What is drawn over a board.
 *
 * @typedef {object} Graph Its lengths are in cells.
 * @property {{label: string, x: number, y: number, width: number}[]} nodes Each by its middle.
 * @property {{ends: number[], isOneWay: boolean}[]} edges From one x and y to another.
 *
 * @typedef {object} Show
 * @property {string} title
 * @property {number} pace Frames a second.
 * @property {Ink[]} inks The first is blank.
 * @property {Scene[]} scenes
 * @property {string[]} captions One for each frame, which may have several lines.
 * @property {number[]} counts How many changes each frame makes.
 * @property {ArrayLike<number>} cells Each that any frame touches, as x and y from the one before.
 * @property {ArrayLike<number>} changes Two numbers each: a cell, counted from the last, and an ink.
 *
 * @typedef {{x: number, y: number, ink: number}} Cell
 */

/** If more cells than this change between two drawings, all are drawn anew. */
const MOST_PATCHED = 20_000;

/** A picture may have millions of cells, so they are numbers in arrays until they are drawn. */
export class Film {
  index = 0;

  /** Each cell's place, and its ink in this frame. */
  #xs;
  #ys;
  #inks;
  /** The cell of each change, and the ink that it replaced. */
  #targets;
  #replaced;
  /** How many changes have been made. */
  #made = 0;
  /** Where each frame's changes end. @type {number[]} */
  #ends;
  /** @type {Set<number> | null} */
  #changed = null;

  /** @param {Show} show */
  constructor(show) {
    this.show = show;
    this.last = show.counts.length - 1;
    let end = 0;
    this.#ends = show.counts.map((count) => (end += count));
    const [cells, changes] = [show.cells.length / 2, show.changes.length / 2];
    this.#xs = addUp(new Float64Array(cells), show.cells, 0);
    this.#ys = addUp(new Float64Array(cells), show.cells, 1);
    this.#inks = new Int32Array(cells);
    this.#targets = addUp(new Int32Array(changes), show.changes, 0);
    this.#replaced = new Int32Array(changes);
    this.seek(0);
  }

  get cellCount() {
    return this.#inks.length;
  }

  get scene() {
    return this.sceneOf(this.index);
  }

  /** @param {number} index */
  sceneOf(index) {
    const { scenes } = this.show;
    return scenes.findLast((scene) => scene.start <= index) ?? scenes[0];
  }

  get latestChange() {
    return this.#made > 0 ? this.#cell(this.#targets[this.#made - 1]) : undefined;
  }

  /** The cells that the next frame inks, as they will then be. */
  arrivals() {
    const start = this.#ends[this.index];
    return [...this.#targets.subarray(start, this.#ends[this.index + 1])]
      .map((cell, offset) => ({ ...this.#cell(cell), ink: this.#inkOf(start + offset) }))
      .filter((cell) => cell.ink > 0);
  }

  /** Those that have changed since the last call, or `null` if they are very many. */
  takeChanged() {
    const changed = this.#changed && [...this.#changed].map((cell) => this.#cell(cell));
    this.#changed = new Set();
    return changed;
  }

  /** All that have an ink. */
  inked() {
    return [...this.#inks.keys()].filter((it) => this.#inks[it] > 0).map((it) => this.#cell(it));
  }

  /**
   * Those in sight that have an ink. Of several on one pixel, it gives one of the highest rank.
   * @param {import("./camera.js").Camera} camera
   */
  seenBy(camera) {
    const { width, height, ratio } = camera.room;
    const [xs, ys, inks, grain] = [this.#xs, this.#ys, this.#inks, Math.ceil(ratio)];
    const [columns, rows] = [Math.ceil(width / grain), Math.ceil(height / grain)];
    const ranks = this.show.inks.map(({ rank }) => rank);
    const winners = new Int32Array(camera.across < grain ? columns * rows : 0).fill(-1);
    const seen = [];
    for (let cell = 0; cell < inks.length; cell++) {
      if (inks[cell] === 0) continue;
      if (winners.length === 0) {
        if (camera.sees(xs[cell], ys[cell])) seen.push(cell);
        continue;
      }
      const column = Math.floor(camera.left(xs[cell]) / grain);
      const row = Math.floor(camera.top(ys[cell]) / grain);
      if (column < 0 || column >= columns || row < 0 || row >= rows) continue;
      const rival = winners[row * columns + column];
      if (rival < 0 || ranks[inks[rival]] < ranks[inks[cell]])
        winners[row * columns + column] = cell;
    }
    return [...seen, ...winners.filter((cell) => cell >= 0)].map((cell) => this.#cell(cell));
  }

  /** Goes to that frame, or to the nearest that there is. @param {number} index */
  seek(index) {
    this.index = Math.max(0, Math.min(index, this.last));
    const end = this.#ends[this.index];
    if (Math.abs(end - this.#made) > MOST_PATCHED) this.#changed = null;
    for (; this.#made < end; this.#made++) {
      this.#replaced[this.#made] = this.#put(this.#made, this.#inkOf(this.#made));
    }
    for (; this.#made > end; this.#made--)
      this.#put(this.#made - 1, this.#replaced[this.#made - 1]);
  }

  /** @param {number} cell @returns {Cell} */
  #cell(cell) {
    return { x: this.#xs[cell], y: this.#ys[cell], ink: this.#inks[cell] };
  }

  /** @param {number} change */
  #inkOf(change) {
    return this.show.changes[2 * change + 1];
  }

  /** Gives the ink that was there. @param {number} change @param {number} ink */
  #put(change, ink) {
    const cell = this.#targets[change];
    const before = this.#inks[cell];
    this.#inks[cell] = ink;
    this.#changed?.add(cell);
    return before;
  }
}

/**
 * Fills `sums` with the running sums of every other step, from the `first` on.
 * @template {Float64Array | Int32Array} Sums
 * @param {Sums} sums @param {ArrayLike<number>} steps @param {number} first
 */
function addUp(sums, steps, first) {
  for (let at = 0, sum = 0; at < sums.length; at++) sums[at] = sum += steps[2 * at + first];
  return sums;
}
