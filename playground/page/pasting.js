// Pasting into the input. A new input replaces the old one, and a piece goes in at the cursor.
// Either way the editor says which it did, and offers the other.

import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { EditorView, showPanel } from "@codemirror/view";

import { WHOLE } from "./editor.js";
import { notice } from "./notice.js";

/**
 * @typedef {import("@codemirror/state").Text} Text
 * @typedef {{hasReplaced: boolean, otherwise: Text}} Paste
 */

const LONGEST_PIECE = 40;

const isPiece = (/** @type {Text} */ text) => text.lines === 1 && text.length <= LONGEST_PIECE;

/** @type {import("@codemirror/state").StateEffectType<Paste>} */
const notePaste = StateEffect.define();

/** @param {Paste} paste @returns {import("@codemirror/view").PanelConstructor} */
const panelFor =
  ({ hasReplaced, otherwise }) =>
  (view) => {
    const swap = () => {
      const { doc } = view.state;
      view.dispatch({
        changes: { from: 0, to: doc.length, insert: otherwise },
        effects: notePaste.of({ hasReplaced: !hasReplaced, otherwise: doc }),
        userEvent: hasReplaced ? "input" : WHOLE,
      });
      view.focus();
    };
    const [text, label] = hasReplaced
      ? ["The paste replaced the whole input.", "Insert instead"]
      : ["The paste went into the input that was there.", "Replace instead"];
    return { dom: notice("paste", text, label, swap) };
  };

const lastPaste = StateField.define({
  create: () => /** @type {Paste | null} */ (null),
  update: (paste, { docChanged, effects }) =>
    effects.find((effect) => effect.is(notePaste))?.value ?? (docChanged ? null : paste),
  provide: (field) => showPanel.from(field, (paste) => paste && panelFor(paste)),
});

/** What was last cut or copied here, which is being moved and so is no new input. */
let copied = "";

/** What a transaction brings in from outside, if anything. */
function pastedBy(/** @type {import("@codemirror/state").Transaction} */ edit) {
  /** @type {Text[]} */
  const insertions = [];
  edit.changes.iterChanges((_from, _to, _start, _end, text) => insertions.push(text));
  const [text] = insertions;
  if (insertions.length !== 1) return null;
  // A phone's keyboard pastes by typing it all at once.
  const isTypedAtOnce = edit.isUserEvent("input.type") && !isPiece(text) && /\S/.test(`${text}`);
  const isPasted = edit.isUserEvent("input.paste") || edit.isUserEvent("input.drop");
  return isPasted || (isTypedAtOnce && !edit.isUserEvent("input.type.compose")) ? text : null;
}

export const pasting = [
  lastPaste,
  EditorView.clipboardOutputFilter.of((text) => (copied = text)),
  EditorState.transactionFilter.of((edit) => {
    const pasted = pastedBy(edit);
    if (!pasted) return edit;
    const { doc, selection } = edit.startState;
    const whole = {
      changes: { from: 0, to: doc.length, insert: pasted },
      selection: { anchor: isPiece(pasted) ? pasted.length : 0 },
      scrollIntoView: true,
      userEvent: WHOLE,
    };
    if (edit.newDoc.length === pasted.length) return whole;
    const isMoved = copied !== "" && `${pasted}`.trimEnd() === copied.trimEnd();
    return !selection.main.empty || isMoved || (isPiece(pasted) && !isPiece(doc))
      ? [edit, { effects: notePaste.of({ hasReplaced: false, otherwise: pasted }) }]
      : { ...whole, effects: notePaste.of({ hasReplaced: true, otherwise: edit.newDoc }) };
  }),
];
