// The inputs that parts have of their own, each in an editor behind a tab.

import { Editor } from "./editor.js";
import { button } from "./notice.js";
import { byId } from "./page.js";
import { packed, unpacked } from "./shelf.js";

/** The name that errors know a part's input by. @param {string} part */
export const sourceOf = (part) => `input ${part}`;

/** To the desk they are all one text, like that of an editor. */
export class Inputs {
  /** @type {(isWhole: boolean) => void} */
  onEdit = () => {};
  /** @type {Map<string, Editor>} */
  #editors = new Map();
  /** Those of the script as it is now. @type {string[]} */
  #parts = [];
  /** The part whose tab is chosen, or `null` for the input that the others share. @type {string | null} */
  #chosen = null;
  #hasTabs = false;
  #listed = "";
  #shared;
  #extensions;

  /**
   * @param {Editor} shared
   * @param {(invitation: string) => import("@codemirror/state").Extension} extensions
   */
  constructor(shared, extensions) {
    this.#shared = shared;
    this.#extensions = extensions;
    shared.onReveal = () => this.choose(null);
  }

  get text() {
    return packed([...this.#editors].map(([part, { text }]) => [part, text]));
  }

  /** The editor in sight. */
  get chosen() {
    return this.editor(this.#chosen);
  }

  /** @returns {[string, Editor][]} */
  get bySource() {
    return [...this.#editors].map(([part, editor]) => [sourceOf(part), editor]);
  }

  get parts() {
    return this.#parts;
  }

  set parts(parts) {
    this.#parts = parts;
    this.#refresh();
  }

  /** @param {string} text */
  load(text) {
    const inputs = unpacked(text);
    for (const editor of this.#editors.values()) editor.close();
    this.#editors.clear();
    for (const [part, input] of inputs) this.editor(part).load(input);
    [this.#parts, this.#hasTabs] = [[], inputs.size > 0];
    this.choose([...inputs.keys()].at(-1) ?? null);
  }

  /** @param {string} text */
  revise(text) {
    const inputs = unpacked(text);
    for (const part of new Set([...this.#editors.keys(), ...inputs.keys()])) {
      this.editor(part).revise(inputs.get(part) ?? "");
    }
    this.#hasTabs ||= inputs.size > 0;
    this.#refresh();
  }

  /** @param {string | null} part */
  choose(part) {
    this.#chosen = part;
    this.#hasTabs ||= part !== null;
    this.#refresh();
  }

  /** @param {string | null} part */
  editor(part) {
    if (part === null) return this.#shared;
    const known = this.#editors.get(part);
    if (known) return known;
    const extensions = this.#extensions(`Paste the input of part ${part}, or drop its file here`);
    const editor = new Editor(byId("input"), `Input of part ${part}`, extensions);
    editor.onEdit = (isWhole) => this.onEdit(isWhole);
    editor.onReveal = () => this.choose(part);
    this.#editors.set(part, editor);
    return editor;
  }

  #refresh() {
    const { chosen } = this;
    for (const editor of [this.#shared, ...this.#editors.values()]) editor.show(editor === chosen);
    byId("split").hidden = this.#hasTabs || this.#parts.length < 2;
    const tabs = byId("tabs");
    tabs.hidden = !this.#hasTabs;
    // An input keeps its tab when its part is gone from the script.
    const kept = [...this.#editors].filter(([, it]) => it.text !== "" || it === chosen);
    const parts = [...new Set([...this.#parts, ...kept.map(([part]) => part), null])];
    if (JSON.stringify(parts) !== this.#listed) {
      this.#listed = JSON.stringify(parts);
      const tab = (/** @type {string | null} */ part) =>
        button(part === null ? "Any other part" : `Part ${part}`, () => {
          this.choose(part);
          this.chosen.focus();
        });
      tabs.replaceChildren(...parts.map(tab));
    }
    tabs.querySelectorAll("button").forEach((tab, index) => {
      tab.ariaPressed = String(parts[index] === this.#chosen);
    });
  }
}
