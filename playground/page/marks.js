// Underlines in an editor: those of a run, which last until the next edit, or else a check's.

import { forEachDiagnostic, linter, setDiagnostics, setDiagnosticsEffect } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, showPanel } from "@codemirror/view";

import { button, notice } from "./notice.js";

/**
 * @typedef {import("@codemirror/lint").Diagnostic} Diagnostic
 * @typedef {(text: string) => Promise<Diagnostic[]>} Check
 *
 * @typedef {object} Mark
 * @property {import("./runner.js").Place} place
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {boolean} isUrgent Whether it should come into sight.
 */

/** The pause in typing after which the text is checked, in milliseconds. */
const PAUSE = 500;

/** @type {import("@codemirror/state").StateEffectType<Diagnostic[]>} */
const markRun = StateEffect.define();

const ofRun = StateField.define({
  create: () => /** @type {Diagnostic[]} */ ([]),
  update: (marks, { docChanged, effects }) =>
    effects.find((effect) => effect.is(markRun))?.value ?? (docChanged ? [] : marks),
});

/** @param {Check} [check] */
export const marking = (check) => [
  ofRun,
  linter(
    async (view) => {
      const found = (await check?.(view.state.doc.toString())) ?? [];
      return view.state.field(ofRun).length > 0 ? view.state.field(ofRun) : found;
    },
    {
      delay: PAUSE,
      needsRefresh: ({ startState, state }) => startState.field(ofRun) !== state.field(ofRun),
    },
  ),
];

/** @param {EditorView} view @param {Diagnostic[]} diagnostics */
export function showRunMarks(view, diagnostics) {
  view.dispatch({ effects: markRun.of(diagnostics) }, setDiagnostics(view.state, diagnostics));
}

/** @type {import("@codemirror/state").StateEffectType<{from: number, to: number}[]>} */
export const markReasons = StateEffect.define();

const REASON = Decoration.mark({ class: "reason" });

/** The constraints behind the step of a `solve` that the player shows. */
export const reasons = StateField.define({
  create: () => Decoration.none,
  update(old, { docChanged, effects }) {
    const ranges = effects.find((effect) => effect.is(markReasons))?.value;
    if (!ranges) return docChanged ? Decoration.none : old;
    return Decoration.set(
      ranges.map(({ from, to }) => REASON.range(from, to)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The first error, or else warning, that a check found. A run tells of its own. */
const firstProblem = StateField.define({
  create: () => /** @type {Diagnostic | null} */ (null),
  update(first, { effects, state }) {
    const all = effects.find((effect) => effect.is(setDiagnosticsEffect))?.value;
    if (!all) return first;
    if (all === state.field(ofRun)) return null;
    return all.find(({ severity }) => severity === "error") ?? all[0] ?? null;
  },
});

/** @param {Diagnostic} problem @returns {import("@codemirror/view").PanelConstructor} */
const panelFor = (problem) => (view) => {
  const { doc } = view.state;
  const [fix] = problem.actions ?? [];
  // Edits since the check may have moved it.
  const act = () =>
    forEachDiagnostic(view.state, (diagnostic, from, to) => {
      if (diagnostic !== problem) return;
      view.dispatch({ selection: { anchor: from }, scrollIntoView: true });
      fix?.apply(view, from, to);
      view.focus();
    });
  const label = fix?.name ?? `Line ${doc.lineAt(Math.min(problem.from, doc.length)).number}`;
  return { dom: notice(problem.severity, problem.message, button(label, act)) };
};

/** Spells out a problem under the text, as not everyone has a pointer to hover with. */
export const problemNotice = [
  // Room for it to appear without covering the line that is being typed.
  EditorView.cursorScrollMargin.of({ x: 5, y: 56 }),
  EditorView.theme({ ".cm-content": { paddingBottom: "56px" } }),
  firstProblem,
  showPanel.from(firstProblem, (problem) => problem && panelFor(problem)),
];
