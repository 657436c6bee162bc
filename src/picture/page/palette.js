// Colours for a grid's letters, which tell them apart where they are too small to read.

/** Far apart, in degrees. Any more letters get hues in between. */
const HUES = [28, 215, 135, 320, 52, 180, 265, 0];
const GOLDEN_ANGLE = 137.5;

/** The colour of each letter of a show that has no colour of its own. */
export function paletteOf(/** @type {import("./film.js").Show} */ { inks }) {
  const isPlain = (/** @type {import("./film.js").Ink} */ { shape, colour }) =>
    shape === "letters" && colour === "plain";
  const letters = inks.filter((ink) => isPlain(ink) && ink.rank > 0);
  // Marks and trails must stand out against them.
  const has = (/** @type {string} */ shape) => inks.some((ink) => ink.shape === shape);
  const strength = has("patch") ? 0.3 : has("trail") ? 0.6 : 1;
  const colour = (/** @type {number} */ index) =>
    `hsl(${HUES[index] ?? index * GOLDEN_ANGLE} 75% 52% / ${strength})`;
  return new Map(letters.map(({ text }, index) => [text, colour(index)]));
}
