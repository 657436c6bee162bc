// The sheet as it folds over.

/**
 * @typedef {import("./film.js").Cell} Cell
 * @typedef {import("./film.js").Crease} Crease
 * @typedef {import("./film.js").Film} Film
 * @typedef {import("./brush.js").Brush} Brush
 */

/** How much taller the flap's far edge looks when it stands upright. */
const PERSPECTIVE = 0.1;

/** The cell's edge, or the crease, about which the flap turns, and how far the flap reaches. */
class Hinge {
  /** @param {import("./film.js").Scene} scene @param {Crease} crease */
  constructor(scene, crease) {
    const isUpright = crease.axis === "x";
    const [start, length] = isUpright ? [scene.x, scene.width] : [scene.y, scene.height];
    const [side, breadth] = isUpright ? [scene.y, scene.height] : [scene.x, scene.width];
    // Where the crease is cropped away, what it brings turns in like the page of a book.
    this.isInSight = crease.at < start + length;
    this.at = this.isInSight ? crease.at + 0.5 : start + length;
    this.reach = this.isInSight ? start + length - this.at : length;
    this.isUpright = isUpright;
    this.middle = side + breadth / 2;
    this.breadth = breadth;
    const kept = Math.max(0, this.at - start);
    this.base = { ...scene, ...(isUpright ? { width: kept } : { height: kept }) };
  }

  /**
   * Where a point of the flap is seen.
   * @param {number} distance From the hinge.
   * @param {number} across The other coordinate.
   * @param {number} angle From 0, lying open, to π.
   * @returns {[number, number]}
   */
  project(distance, across, angle) {
    const along = this.at + distance * Math.cos(angle);
    const nearness = 1 + (PERSPECTIVE * Math.sin(angle) * distance) / this.reach;
    const spread = this.middle + (across - this.middle) * nearness;
    return this.isUpright ? [along, spread] : [spread, along];
  }
}

/**
 * @param {Brush} brush
 * @param {Film} film At the frame before the fold.
 * @param {Crease} crease
 * @param {number} turned From 0 to 1.
 */
export function drawFold(brush, film, crease, turned) {
  const { context, camera } = brush;
  const hinge = new Hinge(film.scene, crease);
  const angle = Math.PI * turned;
  const other = crease.axis === "x" ? "y" : "x";
  const inked = film.inked();
  const moves = (/** @type {Cell} */ cell) => cell[crease.axis] > crease.at;

  brush.paper(hinge.base);
  for (const cell of inked.filter((cell) => !moves(cell))) {
    brush.cell(cell.x, cell.y, film.show.inks[cell.ink]);
  }

  const presence = hinge.isInSight ? 1 : Math.min(1, turned * 4);
  const [near, far] = [hinge.middle - hinge.breadth / 2, hinge.middle + hinge.breadth / 2];
  context.beginPath();
  for (const [distance, across] of [
    [0, near],
    [hinge.reach, near],
    [hinge.reach, far],
    [0, far],
  ]) {
    const [x, y] = hinge.project(distance, across, angle);
    context.lineTo(camera.left(x), camera.top(y));
  }
  context.closePath();
  // The paper lets the dots beneath show through, more so the flatter it lies on them.
  context.globalAlpha = presence * Math.min(1, 1.6 * (1 - turned));
  brush.use("paper").fill();
  context.globalAlpha = presence * 0.3 * Math.sin(angle);
  brush.use("blue").fill();
  context.globalAlpha = presence;
  context.lineWidth = brush.ratio;
  brush.use("edge").stroke();

  for (const cell of hinge.isInSight ? inked.filter(moves) : film.arrivals()) {
    const distance = Math.abs(cell[crease.axis] + 0.5 - hinge.at);
    const corner = (/** @type {number} */ offset) => {
      const [x, y] = hinge.project(distance + offset, cell[other] + 0.5 + offset, angle);
      return [camera.left(x), camera.top(y)];
    };
    const [[left, top], [right, bottom]] = [corner(-0.5), corner(0.5)];
    const side = (/** @type {number} */ length) =>
      Math.max(Math.abs(length) - brush.gap, brush.smallest);
    brush
      .use(film.show.inks[cell.ink].colour)
      .fillRect(
        Math.min(left, right),
        Math.min(top, bottom),
        side(right - left),
        side(bottom - top),
      );
  }
  context.globalAlpha = 1;
  brush.crease(crease);
}
