// What the editors of the script and of the input have in common.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { showRunMarks } from "./marks.js";

/** The user event of an edit that brings a whole new text. */
export const WHOLE = "input.whole";

export class Editor {
  /** Hears of each edit, once the editor is ready for another. @type {(isWhole: boolean) => void} */
  onEdit = () => {};
  /** @type {string | null} */
  #text = null;
  #view;
  #extensions;

  /**
   * @param {HTMLElement} parent @param {string} label
   * @param {import("@codemirror/state").Extension} extras
   */
  constructor(parent, label, extras) {
    this.#extensions = [
      extras,
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      // The page takes Mod-Enter to run the script.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (!docChanged) return;
        this.#text = null;
        queueMicrotask(() => this.onEdit(transactions.some((edit) => edit.isUserEvent(WHOLE))));
      }),
    ];
    this.#view = new EditorView({ parent });
    this.load("");
  }

  get text() {
    return (this.#text ??= this.#view.state.doc.toString());
  }

  /** Starts afresh, with nothing to undo. @param {string} doc */
  load(doc) {
    this.#text = null;
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** An edit that can be undone. @param {string} insert @param {string} userEvent */
  replaceAll(insert, userEvent) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    const annotations = isolateHistory.of("full");
    this.#view.dispatch({ changes, userEvent, annotations, selection: { anchor: 0 } });
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** The same for a text much like this one: the cursor keeps its line. @param {string} insert */
  revise(insert) {
    const { state, scrollDOM } = this.#view;
    const [text, { scrollTop }] = [state.toText(insert), scrollDOM];
    const { head } = state.selection.main;
    const was = state.doc.lineAt(head);
    const line = text.line(Math.min(was.number, text.lines));
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert: text },
      selection: { anchor: Math.min(line.from + head - was.from, line.to) },
      annotations: isolateHistory.of("full"),
    });
    scrollDOM.scrollTop = scrollTop;
  }

  focus() {
    this.#view.focus();
  }

  /**
   * Underlines these places, and scrolls the editor alone to the first error.
   * @param {import("./marks.js").Mark[]} marks
   */
  mark(marks) {
    const diagnostics = marks.map(({ place, severity, message }) => ({
      from: this.offset(place.from),
      to: this.offset(place.to),
      severity,
      message: place.label ? `${message}: ${place.label}` : message,
    }));
    showRunMarks(this.#view, diagnostics);
    const first = diagnostics.find(({ severity }) => severity === "error");
    if (first) {
      const { scrollDOM } = this.#view;
      scrollDOM.scrollTop = this.#view.lineBlockAt(first.from).top - scrollDOM.clientHeight / 3;
    }
  }

  /** Puts the cursor there, in plain sight. @param {number} anchor */
  visit(anchor) {
    this.#view.dom.closest(".pane")?.scrollIntoView({ block: "nearest" });
    const effects = EditorView.scrollIntoView(anchor, { yMargin: 40 });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.focus();
  }

  /** @param {[number, number]} position A line and a column, as in a `Place`. */
  offset([line, column]) {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    return from + [...text].slice(0, column - 1).join("").length;
  }
}
