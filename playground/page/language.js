// Colours a script as the interpreter's tokens say.

import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";

/** @typedef {import("./assistant.js").Assistant} Assistant */

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const recolour = StateEffect.define();

/** Until the reply comes, the old colours move with the text. */
const colours = StateField.define({
  create: () => Decoration.none,
  update: (old, { changes, effects }) =>
    effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Asks one question at a time, so that a burst of keys makes no queue. @param {Assistant} assistant */
const painter = (assistant) =>
  ViewPlugin.define((view) => {
    let isAsking = false;
    const paint = async () => {
      if (isAsking) return;
      isAsking = true;
      const { doc } = view.state;
      const pieces = (await assistant.ask("colours", doc.toString())) ?? [];
      isAsking = false;
      if (view.state.doc !== doc) return void paint();
      const marks = pieces.map(({ range, kind }) =>
        Decoration.mark({ class: kind }).range(...range),
      );
      view.dispatch({ effects: recolour.of(Decoration.set(marks)) });
    };
    paint();
    return { update: ({ docChanged }) => void (docChanged && paint()) };
  });

/** @param {Assistant} assistant */
export const colouring = (assistant) => [
  colours,
  painter(assistant),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
];
