// Follows a script as it is typed, with the colours and the outline that the interpreter gives.

import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";

/**
 * @typedef {import("./assistant.js").Assistant} Assistant
 * @typedef {(outline: import("./assistant.js").Replies["outline"]) => void} OutlineListener
 */

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const recolour = StateEffect.define();

/** Until the reply comes, the old colours move with the text. */
const colours = StateField.define({
  create: () => Decoration.none,
  update: (old, { changes, effects }) =>
    effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * Asks about one text at a time, so that a burst of keys makes no queue.
 * @param {Assistant} assistant @param {OutlineListener} hear
 */
const painter = (assistant, hear) =>
  ViewPlugin.define((view) => {
    let isAsking = false;
    const paint = async () => {
      if (isAsking) return;
      isAsking = true;
      const { doc } = view.state;
      const [pieces, outline] = await Promise.all([
        assistant.ask("colours", doc.toString()),
        assistant.ask("outline", doc.toString()),
      ]);
      isAsking = false;
      if (view.state.doc !== doc) return void paint();
      if (outline) hear(outline);
      const marks = (pieces ?? []).map(({ range, kind }) =>
        Decoration.mark({ class: kind }).range(...range),
      );
      view.dispatch({ effects: recolour.of(Decoration.set(marks)) });
    };
    paint();
    return { update: ({ docChanged }) => void (docChanged && paint()) };
  });

/** @param {Assistant} assistant @param {OutlineListener} hear */
export const following = (assistant, hear) => [
  colours,
  painter(assistant, hear),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
];
