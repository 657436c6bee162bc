// Pasting into an input. A paste replaces the selection, or with none the whole input. Then the
// editor says so, and offers to insert it instead.

import { isolateHistory } from "@codemirror/commands";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { showPanel } from "@codemirror/view";

import { WHOLE } from "./editor.js";
import { button, notice } from "./notice.js";

/**
 * @typedef {import("@codemirror/state").Text} Text
 * @typedef {{doc: Text, anchor: number}} Insertion The input and its cursor, had a paste gone in.
 */

/** No keyboard types more characters than this at once, unless it is pasting. */
const LONGEST_TYPED = 40;

/** @type {import("@codemirror/state").StateEffectType<Insertion>} */
const notePaste = StateEffect.define();

/** @param {Insertion} insertion @returns {import("@codemirror/view").PanelConstructor} */
const panelFor =
  ({ doc, anchor }) =>
  (view) => {
    const insert = button("Insert instead", () => {
      const changes = { from: 0, to: view.state.doc.length, insert: doc };
      view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, userEvent: "input" });
      view.focus();
    });
    return { dom: notice("paste", "The paste replaced the whole input.", insert) };
  };

const lastPaste = StateField.define({
  create: () => /** @type {Insertion | null} */ (null),
  update: (paste, { docChanged, effects }) =>
    effects.find((effect) => effect.is(notePaste))?.value ?? (docChanged ? null : paste),
  provide: (field) => showPanel.from(field, (paste) => paste && panelFor(paste)),
});

/** What a transaction brings in from outside, if anything. */
function pastedBy(/** @type {import("@codemirror/state").Transaction} */ edit) {
  /** @type {Text[]} */
  const insertions = [];
  edit.changes.iterChanges((_from, _to, _start, _end, text) => insertions.push(text));
  const [text] = insertions;
  if (insertions.length !== 1) return null;
  // A phone's keyboard pastes by typing it all at once.
  const isTypedAtOnce =
    edit.isUserEvent("input.type") &&
    !edit.isUserEvent("input.type.compose") &&
    (text.lines > 1 || text.length > LONGEST_TYPED) &&
    /\S/.test(`${text}`);
  const isPasted = edit.isUserEvent("input.paste") || edit.isUserEvent("input.drop");
  return isPasted || isTypedAtOnce ? text : null;
}

export const pasting = [
  lastPaste,
  EditorState.transactionFilter.of((edit) => {
    const pasted = pastedBy(edit);
    if (!pasted) return edit;
    const { doc, selection } = edit.startState;
    const whole = {
      changes: { from: 0, to: doc.length, insert: pasted },
      selection: { anchor: pasted.lines === 1 ? pasted.length : 0 },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
      userEvent: WHOLE,
    };
    if (edit.newDoc.length === pasted.length) return whole;
    if (!selection.main.empty) return edit;
    return {
      ...whole,
      effects: notePaste.of({ doc: edit.newDoc, anchor: edit.newSelection.main.head }),
    };
  }),
];
