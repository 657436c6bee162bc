// Colours a script. It follows grammar/puz.pest.

import { StreamLanguage } from "@codemirror/language";

/**
 * @typedef {import("@codemirror/language").StringStream} Stream
 * @typedef {{quote: string, hasEscapes: boolean, hasHoles: boolean}} OpenText
 * @typedef {{open: (OpenText | "{")[]}} State The texts that are open, and the braces in them.
 */

/** The first that matches wins. @type {[RegExp, string | null][]} */
const TOKENS = [
  [/^#.*/, "comment"],
  [/^(0x[\da-f_]+|0b[01_]+|\d[\d_]*(\.\d[\d_]*)?)/i, "number"],
  [/^(let|var|fn|if|else|match|for|in|while|break|continue|return|and|or|not)\b/, "keyword"],
  [/^(true|false|none|input)\b/, "atom"],
  // These words are ordinary names unless the rest of their form follows.
  [/^(part(?=\s+[\d"])|(show|use|example)(?=\s+r?")|example(?=\s*\{)|memo(?=\s+fn\b))/, "keyword"],
  [/^(param|solve(\s+(any|all)\b)?)(?=\s+(?!(in|and|or|not|if|for|let)\b)[\p{L}_])/u, "keyword"],
  [/^(minimize|maximize)(?=\s+[\p{L}\d_(-])/u, "keyword"],
  [/^[\p{L}_][\p{L}\d_]*(?=\()/u, "variableName.function"],
  [/^[\p{L}_][\p{L}\d_]*/u, null],
];

/** @param {Stream} stream @param {State} state @param {OpenText} text */
function inText(stream, { open }, text) {
  if (stream.match(text.quote === '"' ? /^"/ : /^"""(?!")/)) {
    open.pop();
  } else if (text.hasHoles && stream.match(/^\{(?!\{)/)) {
    open.push("{");
    return "keyword";
  } else if (!stream.match(/^\{\{/) && stream.next() === "\\" && text.hasEscapes) {
    stream.next();
  }
  return "string";
}

/** @param {Stream} stream @param {State} state */
function inCode(stream, { open }) {
  if (stream.match(/^[rf]?("""|")/)) {
    const opening = stream.current();
    const quote = opening.replace(/^[rf]/, "");
    open.push({
      quote,
      hasEscapes: quote === '"' && opening[0] !== "r",
      hasHoles: opening[0] === "f",
    });
    return "string";
  }
  if (open.length > 0 && stream.match(/^[{}]/)) {
    if (stream.current() === "{") open.push("{");
    else open.pop();
    return "keyword";
  }
  const found = TOKENS.find(([pattern]) => stream.match(pattern));
  if (!found) stream.next();
  return found?.[1] ?? null;
}

export const puz = StreamLanguage.define({
  name: "puz",
  /** @returns {State} */
  startState: () => ({ open: [] }),
  copyState: ({ open }) => ({ open: [...open] }),
  token(stream, state) {
    if (stream.sol()) {
      // Only a text in triple quotes goes on past its line.
      state.open = state.open.slice(0, 1).filter((text) => text !== "{" && text.quote !== '"');
    }
    const innermost = state.open.at(-1);
    return innermost && innermost !== "{"
      ? inText(stream, state, innermost)
      : inCode(stream, state);
  },
  languageData: { commentTokens: { line: "#" } },
});
