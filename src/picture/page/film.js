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
 * @property {number[]} changes Three numbers each: x and y from the change before, and an ink.
 *
 * @typedef {{x: number, y: number, ink: number}} Cell
 */

export class Film {
  /** Every cell that any frame touches, with its ink in this one. @type {Cell[]} */
  cells = [];
  /** Those that have changed since whoever draws them last emptied this. @type {Set<Cell>} */
  changed = new Set();
  index = 0;

  /** The cell of each change. @type {Cell[]} */
  #targets = [];
  /** What each change made so far replaced. @type {number[]} */
  #replaced = [];
  /** Where each frame's changes end. @type {number[]} */
  #ends;

  /** @param {Show} show */
  constructor(show) {
    this.show = show;
    this.last = show.counts.length - 1;
    let end = 0;
    this.#ends = show.counts.map((count) => (end += count));

    /** @type {Map<number, Map<number, Cell>>} */
    const rows = new Map();
    for (let at = 0, x = 0, y = 0; at < show.changes.length; at += 3) {
      x += show.changes[at];
      y += show.changes[at + 1];
      const row = rows.get(y) ?? new Map();
      if (!row.has(x)) {
        const cell = { x, y, ink: 0 };
        rows.set(y, row.set(x, cell));
        this.cells.push(cell);
      }
      this.#targets.push(row.get(x));
    }
    this.seek(0);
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
    return this.#targets.at(this.#replaced.length - 1);
  }

  /** The cells that the next frame inks, as they will then be. */
  arrivals() {
    const start = this.#ends[this.index];
    return this.#targets
      .slice(start, this.#ends[this.index + 1])
      .map((cell, offset) => ({ ...cell, ink: this.#inkOf(start + offset) }))
      .filter((cell) => cell.ink > 0);
  }

  /** Goes to that frame, or to the nearest that there is. @param {number} index */
  seek(index) {
    this.index = Math.max(0, Math.min(index, this.last));
    const end = this.#ends[this.index];
    while (this.#replaced.length < end) {
      const change = this.#replaced.length;
      this.#replaced.push(this.#put(change, this.#inkOf(change)));
    }
    while (this.#replaced.length > end) {
      const ink = this.#replaced.pop() ?? 0;
      this.#put(this.#replaced.length, ink);
    }
  }

  /** @param {number} change */
  #inkOf(change) {
    return this.show.changes[3 * change + 2];
  }

  /** Gives the ink that was there. @param {number} change @param {number} ink */
  #put(change, ink) {
    const cell = this.#targets[change];
    const before = cell.ink;
    cell.ink = ink;
    this.changed.add(cell);
    return before;
  }
}
