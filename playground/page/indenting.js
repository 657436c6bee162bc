// Indents a script by its brackets. Inside a text, spaces are data, so none are added.

import { indentWithTab } from "@codemirror/commands";
import { indentOnInput, indentService } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** A comment, a text or a bracket. The analysis knows better, but Enter cannot wait for it. */
const PIECE = /#.*|"""[^]*?(?:"""|(?<open>$))|\br"[^"\n]*"?|"(?:\\.|[^"\\\n])*"?|[()[\]{}]/g;

/** @param {import("@codemirror/language").IndentContext} context @param {number} at */
function indentation(context, at) {
  const { doc } = context.state;
  /** Where each bracket is that is still open. @type {number[]} */
  const open = [];
  for (const piece of doc.sliceString(0, at).matchAll(PIECE)) {
    if (piece.groups?.open !== undefined) return context.simulatedBreak === null ? null : 0;
    if ("([{".includes(piece[0])) open.push(piece.index);
    else if (")]}".includes(piece[0])) open.pop();
  }
  const opener = open.at(-1);
  if (opener === undefined) return 0;
  const closes = /^\s*[)\]}]/.test(context.textAfterPos(at));
  return doc.lineAt(opener).text.search(/\S/) + (closes ? 0 : context.unit);
}

export const indenting = [
  indentService.of(indentation),
  indentOnInput(),
  EditorState.languageData.of(() => [{ indentOnInput: /^\s*[)\]}]$/ }]),
  keymap.of([indentWithTab]),
];
