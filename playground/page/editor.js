// What the editors of the script and of the input have in common.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { diff } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { markReasons, showRunMarks } from "./marks.js";

/** The user event of an edit that brings a whole new text. */
export const WHOLE = "input.whole";

/** How long Tab may follow Esc to leave the editor, in milliseconds. */
const TIME_TO_LEAVE = 60_000;
/** Past so many characters of difference, a rough comparison will do. */
const MOST_COMPARED = 5000;

/** It hears even of an Esc that closes the offers. */
const wayOut = EditorView.domEventObservers({
  keydown: ({ key }, view) => void (key === "Escape" && view.setTabFocusMode(TIME_TO_LEAVE)),
});

export class Editor {
  /** Hears of each edit, once the editor is ready for another. @type {(isWhole: boolean) => void} */
  onEdit = () => {};
  /** Is told that the editor must come into sight. */
  onReveal = () => {};
  /** @type {string | null} */
  #text = null;
  #holder = document.createElement("div");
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
      wayOut,
      // The page takes Mod-Enter to run the script.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (!docChanged) return;
        this.#text = null;
        queueMicrotask(() => this.onEdit(transactions.some((edit) => edit.isUserEvent(WHOLE))));
      }),
    ];
    this.#view = new EditorView({ parent: parent.appendChild(this.#holder) });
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

  /** The same for a text much like this one: the cursor stays with its text. @param {string} text */
  revise(text) {
    const changes = diff(this.text, text, { scanLimit: MOST_COMPARED }).map((change) => ({
      from: change.fromA,
      to: change.toA,
      insert: text.slice(change.fromB, change.toB),
    }));
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  /** @param {boolean} isShown */
  show(isShown) {
    this.#holder.hidden = !isShown;
  }

  close() {
    this.#view.destroy();
    this.#holder.remove();
  }

  focus() {
    this.#view.focus();
  }

  /**
   * Underlines these places, and scrolls the editor alone to the first that is urgent.
   * @param {import("./marks.js").Mark[]} marks
   */
  mark(marks) {
    const diagnostics = marks.map(({ place, severity, message }) => ({
      ...this.#range(place),
      severity,
      message: place.label ? `${message}: ${place.label}` : message,
    }));
    showRunMarks(this.#view, diagnostics);
    const first = marks.find(({ isUrgent }) => isUrgent);
    if (first) {
      this.onReveal();
      this.#scrollTo(first.place);
    }
  }

  /** @param {import("./runner.js").Place[]} places */
  markReasons(places) {
    this.#view.dispatch({ effects: markReasons.of(places.map((place) => this.#range(place))) });
    if (places.length > 0 && !this.#view.hasFocus) this.#scrollTo(places[0]);
  }

  /** @param {import("./runner.js").Place} place */
  #range({ from, to }) {
    return { from: this.offset(from), to: this.offset(to) };
  }

  /** Leaves the editor as it is if the place is in its upper part. @param {import("./runner.js").Place} place */
  #scrollTo(place) {
    const { scrollDOM } = this.#view;
    const { top } = this.#view.lineBlockAt(this.offset(place.from));
    const depth = (top - scrollDOM.scrollTop) / scrollDOM.clientHeight;
    if (depth < 0 || depth > 2 / 3) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
  }

  /** Puts the cursor there, in plain sight. @param {number} anchor */
  visit(anchor) {
    this.onReveal();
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
