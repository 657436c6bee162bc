// Finds the sections of the manual that have some words.

/** @typedef {import("./manual.js").Section} Section */

const MOST_FOUND = 30;
/** In characters. */
const EXCERPT = 140;
const LEAD = 40;

/** A plural finds its singular. @param {string} text */
const wordsOf = (text) =>
  (text.toLowerCase().match(/[\p{L}\d_]+|[^\s\p{L}\d_]+/gu) ?? []).map((word) =>
    word.replace(/(?<=\p{L}{3})s$/u, ""),
  );

/** A word counts most in a title, and more whole than as the start of another. */
function score(
  /** @type {Section} */ { title, text, isOfCommand },
  /** @type {string[]} */ wanted,
) {
  const [inTitle, inText] = [wordsOf(title), wordsOf(text)];
  const scores = wanted.map((word) => {
    const starts = (/** @type {string} */ other) => other.startsWith(word);
    const times = inText.filter((other) => other === word).length;
    const ofTitle = inTitle[0] === word ? 40 : inTitle.includes(word) ? 12 : 0;
    return (
      ofTitle +
      6 * Number(inTitle.some(starts)) +
      Number(inText.some(starts)) +
      (40 * times) / (times + Math.sqrt(inText.length + 1))
    );
  });
  // A section that lacks some words comes last, if it has any word of substance.
  const lacking = scores.filter((it) => it === 0).length;
  if (lacking > 0 && !wanted.some((word, at) => word.length > 2 && scores[at] > 0)) return 0;
  return scores.reduce((sum, it) => sum + it, 0) / (isOfCommand ? 4 : 1) / 100 ** lacking;
}

/** The best first. @param {Section[]} sections @param {string} query */
export function search(sections, query) {
  const wanted = wordsOf(query);
  const scored = sections.map((section) => ({ section, score: score(section, wanted) }));
  const found = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return found.slice(0, MOST_FOUND).map(({ section }) => {
    const { text } = section;
    const at = text.toLowerCase().indexOf(wanted[0]);
    const start = at < EXCERPT - LEAD ? 0 : text.indexOf(" ", at - LEAD) + 1;
    const [before, after] = [start > 0, start + EXCERPT < text.length].map((it) => (it ? "…" : ""));
    return { section, excerpt: before + text.slice(start, start + EXCERPT) + after };
  });
}
