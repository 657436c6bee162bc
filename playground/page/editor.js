// The editors of the script and of the input.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { puz } from "./language.js";

/** @typedef {{place: import("./runner.js").Place, severity: "error" | "warning", message: string}} Mark */

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.string, class: "text" },
  { tag: [tags.number, tags.atom], class: "constant" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.function(tags.variableName), class: "call" },
]);

export const FOR_SCRIPT = [
  puz,
  syntaxHighlighting(COLOURS),
  bracketMatching(),
  closeBrackets(),
  keymap.of(closeBracketsKeymap),
  EditorView.contentAttributes.of({ "aria-label": "Script" }),
];

export const FOR_INPUT = [
  placeholder("Paste your puzzle input, or drop its file here"),
  EditorView.contentAttributes.of({ "aria-label": "Input" }),
];

export class Editor {
  #view;
  #extensions;

  /**
   * @param {HTMLElement} parent
   * @param {import("@codemirror/state").Extension} extras
   * @param {(wasPasted: boolean) => void} onEdit
   */
  constructor(parent, extras, onEdit) {
    this.#extensions = [
      extras,
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      // The page takes Mod-Enter to run the script.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged) onEdit(transactions.some((change) => change.isUserEvent("input.paste")));
      }),
    ];
    this.#view = new EditorView({ parent });
    this.load("");
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, with nothing to undo. @param {string} doc */
  load(doc) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  /** An edit that can be undone. @param {string} insert @param {"input.paste" | "delete"} userEvent */
  replaceAll(insert, userEvent) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, userEvent, selection: { anchor: 0 } });
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  focus() {
    this.#view.focus();
  }

  /** Underlines these places, and scrolls the editor alone to the first error. @param {Mark[]} marks */
  mark(marks) {
    const diagnostics = marks.map(({ place, severity, message }) => ({
      from: this.#offset(place.from),
      to: this.#offset(place.to),
      severity,
      message: place.label ? `${message}: ${place.label}` : message,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
    const first = diagnostics.find(({ severity }) => severity === "error");
    if (first) {
      const { scrollDOM } = this.#view;
      scrollDOM.scrollTop = this.#view.lineBlockAt(first.from).top - scrollDOM.clientHeight / 3;
    }
  }

  /** Puts the cursor there. @param {import("./runner.js").Place} place */
  visit(place) {
    this.#view.dispatch({ selection: { anchor: this.#offset(place.from) }, scrollIntoView: true });
    this.focus();
  }

  /** @param {[number, number]} position */
  #offset([line, column]) {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    return from + [...text].slice(0, column - 1).join("").length;
  }
}
