// Help while a script is typed: completion, hover and problems. Nothing is inserted unasked.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { hoverTooltip, keymap } from "@codemirror/view";

import { element } from "../../src/picture/page/controls.js";
import { linkToEntry } from "./manual.js";

/**
 * @typedef {import("./assistant.js").Assistant} Assistant
 * @typedef {import("@codemirror/view").EditorView} EditorView
 */

const WORD_SO_FAR = /^[\p{L}\d_]*$/u;

/** The little Markdown that descriptions use: `code`, escapes, and an example at the end. */
function described(/** @type {import("./assistant.js").Description} */ { form, doc, isOwn }) {
  const [prose, example] = doc.replace(/\n```$/, "").split("\n\n```puz\n");
  const pieces = prose.split(/(\\[^\w\s]|`[^`]+`)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith("`") ? element("code", {}, piece.slice(1, -1)) : piece.slice(1);
  });
  return element(
    "div",
    { class: "description" },
    element("pre", {}, form),
    prose && element("p", {}, ...pieces),
    example ? element("pre", {}, example) : "",
    isOwn ? "" : element("a", { href: linkToEntry(form) }, "In the manual"),
  );
}

/** @param {Assistant} assistant @returns {import("@codemirror/autocomplete").CompletionSource} */
const offers = (assistant) => async (context) => {
  if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\d_]*|[^.\d]\./u)) return null;
  const reply = await assistant.ask("complete", context.state.doc.toString(), context.pos);
  if (!reply) return null;
  const options = reply.offers.map(({ text, kind, description }) => ({
    label: text,
    detail: kind === "function" ? description?.form.match(/\(.*/)?.[0] : undefined,
    info: description ? () => described(description) : undefined,
  }));
  return { from: reply.range[0], options, validFor: WORD_SO_FAR };
};

/** @param {EditorView} view */
const takeOffer = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) &&
  acceptCompletion(view);

/** @param {Assistant} assistant */
export const completionAndHover = (assistant) => [
  autocompletion({
    override: [offers(assistant)],
    // So Enter stays a line break until an offer is picked with the arrows.
    selectOnOpen: false,
    interactionDelay: 0,
    icons: false,
    // Of two that match alike, the analysis put the likelier first.
    compareCompletions: () => 0,
  }),
  keymap.of([{ key: "Tab", run: takeOffer }]),
  hoverTooltip(
    async (view, at) => {
      const reply = await assistant.ask("hover", view.state.doc.toString(), at);
      if (!reply) return null;
      const dom = element("div", {}, ...reply.descriptions.map(described));
      return { pos: reply.range[0], end: reply.range[1], create: () => ({ dom }) };
    },
    { hideOnChange: true },
  ),
];

/** @param {Assistant} assistant @returns {import("./marks.js").Check} */
export const problems = (assistant) => async (script) => {
  const found = (await assistant.ask("problems", script)) ?? [];
  return found.map(({ range: [from, to], severity, message, fix }) => {
    /** @type {import("@codemirror/lint").Action["apply"]} */
    const apply = (view, from, to) => view.dispatch({ changes: { from, to, insert: fix ?? "" } });
    const actions = fix === null ? [] : [{ name: `Change to ${fix}`, apply }];
    return { from, to, severity, message, actions };
  });
};
