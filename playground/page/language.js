// Colours a script. It follows grammar/puz.pest.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/**
 * @typedef {import("@codemirror/language").StringStream} Stream
 * @typedef {{quote: string, hasEscapes: boolean, hasHoles: boolean}} OpenText
 * @typedef {{open: (OpenText | "{")[]}} State The texts that are open, and the braces in them.
 */

/** In characters. */
const LOOK_BACK = 80;

/** Where a value has just ended, and not one of the words that a value follows. */
const AFTER_VALUE =
  /[\p{L}\d_)\]}"]\s+$(?<!\b(let|var|fn|if|match|for|in|while|return|and|or|not|inout|param)\s+)/u;

/**
 * The first that matches wins. A third item must match the line so far.
 * @type {[RegExp, string | null, RegExp?][]}
 */
const TOKENS = [
  [/^#.*/, "comment"],
  [/^(0x[\da-f_]+|0b[01_]+|\d[\d_]*(\.\d[\d_]*)?)/i, "number"],
  [/^(let|var|fn|if|else|match|for|in|while|break|continue|return|and|or|not)\b/, "keyword"],
  [/^(true|false|none|input)\b/, "atom"],
  [/^\.\./, "keyword", /(^|[({,]|(?<![\p{L}\d_)\]"])\[)\s*$/u],
  // These words are ordinary names unless the rest of their form is there.
  [/^(part(?=\s+[\d"])|(show|use|example)(?=\s+r?")|memo(?=\s+fn\b))/, "keyword"],
  [/^example(?=\s*\{)/, "keyword", /^\s*$/],
  [/^is\b/, "keyword", AFTER_VALUE],
  [/^solve\s+(any|all|count|forced)(?=\s+[\p{L}_])/u, "keyword"],
  [/^(param|inout|solve)(?=\s+(?!(in|and|or|not|if|else|for|let)\b)[\p{L}_])/u, "keyword"],
  [/^m(in|ax)imize\b(?=\s*(?!(in|and|or|not)\b)([\p{L}\d_(]|-(?!=)))/u, "keyword", /(^|[{;])\s*$/],
  [/^(nat|int|rat|bool)(?=\s*[{,])/, "typeName", /:\s*$/],
  [/^[\p{L}_][\p{L}\d_]*(?=\()/u, "variableName.function"],
  [/^[\p{L}_][\p{L}\d_]*/u, null],
];

/** What a hole takes, or how its value is written. */
const HOLE_KIND =
  /^:\s*(ints?|words?|char|point|hex|bin|digit|number|text|([0<>]\d+)?([xXbo]|\.\d+)?)\s*(?=\})/;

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
  if (typeof open.at(-2) === "object" && stream.match(HOLE_KIND)) return "typeName";
  const before = stream.string.slice(Math.max(0, stream.pos - LOOK_BACK), stream.pos);
  const found = TOKENS.find(
    ([pattern, , lead]) =>
      stream.match(pattern, false) && (lead?.test(before) ?? true) && stream.match(pattern),
  );
  if (!found) stream.next();
  return found?.[1] ?? null;
}

const puz = StreamLanguage.define({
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

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.typeName, class: "kind" },
  { tag: tags.string, class: "text" },
  { tag: [tags.number, tags.atom], class: "constant" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.function(tags.variableName), class: "call" },
]);

export const colouring = [puz, syntaxHighlighting(COLOURS)];
