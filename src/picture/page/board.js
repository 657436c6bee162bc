// Drawing a board on a canvas: the grounds of its cells, its grid, its strokes, and its clues on top.

/** In CSS pixels. */
const SMALLEST_CLUE = 4;
const SMALLEST_SQUARE = 4;
/** How far below its middle a digit stands, as a share of its font's size. */
const BASELINE = 0.36;

/** @param {import("./brush.js").Brush} brush @param {import("./film.js").Film} film */
export function drawBoard(brush, film) {
  const { scene, show } = film;
  const { camera, context, ratio } = brush;
  const seen = film.seenBy(camera).map(({ x, y, ink }) => ({ x, y, ink: show.inks[ink] }));
  const hasFace = (/** @type {import("./film.js").Ink} */ { shape }) =>
    shape === "letters" || shape === "patch";

  brush.use("board").fillRect(...camera.sheet(scene));
  for (const { x, y, ink } of seen) {
    if (hasFace(ink) && camera.down >= brush.smallest)
      brush.tint(ink.colour, ink.face.tint).fillRect(...camera.box(x, y));
    else brush.cell(x, y, ink);
  }
  if (camera.down >= SMALLEST_SQUARE * ratio) drawGrid(brush);
  for (const path of scene.paths) drawPath(brush, path);

  context.textBaseline = "alphabetic";
  context.lineJoin = "round";
  for (const { x, y, ink } of seen) {
    const size = ink.face.size * camera.down;
    if (!hasFace(ink) || size < SMALLEST_CLUE * ratio) continue;
    const [left, top] = [camera.left(x + 0.5), camera.top(y + 0.5) + BASELINE * size];
    context.font = `${size}px sans-serif`;
    // An outline in the colour of its ground keeps strokes off a clue.
    context.lineWidth = size / 4;
    brush.tint(ink.colour, ink.face.tint).strokeText(ink.text, left, top);
    brush.use(ink.face.letters).fillText(ink.text, left, top);
  }
}

/** @param {import("./brush.js").Brush} brush */
function drawGrid(brush) {
  const { camera, scene } = brush;
  const [left, top, width, height] = camera.sheet(scene);
  const thickness = Math.round(brush.ratio);
  const context = brush.use("gray");
  for (const [x, y] of camera.corners()) {
    if (x >= left && x <= left + width) context.fillRect(x, top, thickness, height + thickness);
    if (y >= top && y <= top + height) context.fillRect(left, y, width + thickness, thickness);
  }
}

/** @param {import("./brush.js").Brush} brush @param {import("./film.js").Path} path */
function drawPath(brush, { colour, width, cap, ends }) {
  const { camera, scene } = brush;
  const context = brush.use(colour);
  // It is crisp if it reaches equally far, in whole pixels, on both sides of a grid line.
  const ruling = Math.round(brush.ratio);
  context.lineWidth = ruling + 2 * Math.max(0, Math.ceil((width * camera.down - ruling) / 2 - 0.2));
  context.lineCap = cap;
  const place = (/** @type {number} */ at) =>
    /** @type {const} */ ([
      camera.left(scene.x + ends[at]) + ruling / 2,
      camera.top(scene.y + ends[at + 1]) + ruling / 2,
    ]);
  context.beginPath();
  for (let at = 0; at < ends.length; at += 4) {
    context.moveTo(...place(at));
    context.lineTo(...place(at + 2));
  }
  context.stroke();
  context.lineCap = "butt";
}
