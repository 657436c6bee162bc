// The script that is open: keeps the editors, the shelf, the browser's history and other tabs in step.

import { Menu } from "./menu.js";
import { button, notice } from "./notice.js";
import { byId, messageOf, remark, say } from "./page.js";
import { FIELDS } from "./shelf.js";

/**
 * @typedef {import("./shelf.js").Field} Field
 * @typedef {import("./shelf.js").Work} Work
 * @typedef {import("./editor.js").Editor} Editor
 * @typedef {{script: Editor, input: Editor, inputs: import("./inputs.js").Inputs}} Editors
 */

export class Desk {
  /** Settles once the editors hold the script that was last chosen. @type {Promise<void>} */
  ready = Promise.resolve();
  /** The one that the editors hold, and the one that they will once it is loaded. */
  #name = "";
  #wanted = "";
  #original = { script: "", input: "", inputs: "" };
  /** What the shelf held when this tab last read or wrote it. */
  #seen = { ...this.#original };
  /** What the notice above the editors is about. */
  #noticed = "";
  /** The one that this tab has just removed. */
  #removed = "";
  #menu;
  #shelf;
  #editors;
  #runs;

  /**
   * @param {import("./shelf.js").Shelf} shelf @param {Editors} editors
   * @param {import("./runs.js").Runs} runs
   */
  constructor(shelf, editors, runs) {
    this.#shelf = shelf;
    this.#editors = editors;
    this.#runs = runs;
    const select = /** @type {HTMLSelectElement} */ (byId("menu"));
    this.#menu = new Menu(select, shelf);
    select.addEventListener("change", () => this.choose(select.value));
    for (const field of FIELDS) {
      editors[field].onEdit = (isWhole) => {
        this.#keep(field);
        runs.noteEdit();
        if (isWhole && field !== "script") this.#runIfKnown();
      };
    }
    // A page that was put to sleep hears nothing of the storage meanwhile.
    for (const event of ["storage", "pageshow", "focus"]) {
      addEventListener(event, () => this.#catchUp());
    }
    addEventListener("popstate", ({ state }) => shelf.has(state?.name) && this.choose(state.name));
    addEventListener("beforeunload", (event) => shelf.keepsAll || event.preventDefault());
  }

  get isLoading() {
    return this.#name !== this.#wanted;
  }

  get title() {
    return this.#shelf.title(this.#name);
  }

  /** @param {string} name */
  choose(name, mayRun = true) {
    return (this.ready = this.#open(name, mayRun));
  }

  /** Opens a new entry, which Back leaves again. @param {string} name */
  async visit(name) {
    history.pushState(null, "");
    await this.choose(name);
  }

  /** Opens a file's script, with the inputs that the user has given so far. */
  async adopt(/** @type {import("./shelf.js").Added} */ file) {
    const given = (/** @type {Field} */ field) => this.#shelf.edited(this.#name, field) ?? "";
    const work = { script: file.script, input: given("input"), inputs: given("inputs") };
    await this.choose(this.#shelf.find(file) ?? this.#copy(file.name, work));
    remark(`${this.title} is on the menu. Press Run.`);
  }

  async duplicate() {
    const { script, input, inputs } = this.#editors;
    const work = { script: script.text, input: input.text, inputs: inputs.text };
    await this.choose(this.#copy(`${this.title} copy`, work));
    remark(`This is the copy, “${this.title}”.`);
  }

  rename() {
    const title = prompt("The script's name:", this.title)?.trim();
    if (!title || title === this.title) return;
    if (this.#shelf.hasTitle(title)) return remark(`The menu already has a “${title}”.`);
    this.#shelf.rename(this.#name, title);
    this.#refresh();
    remark(`Renamed to “${title}”.`);
  }

  reset() {
    if (confirm(`Discard your changes to the script and the input of “${this.title}”?`)) {
      this.#shelf.reset(this.#name);
      this.#load();
      this.#runIfKnown();
    }
  }

  async remove() {
    const name = this.#name;
    this.#shelf.setRemoved(name, true);
    await this.choose(this.#shelf.fallback);
    this.#removed = name;
    this.#refresh();
    byId("notices").querySelector("button")?.focus();
  }

  /** @param {string} name */
  async #restore(name) {
    this.#shelf.setRemoved(name, false);
    await this.choose(name);
    byId("menu").focus();
  }

  #discard() {
    if (confirm(`Delete “${this.title}” for good, with its input?`)) {
      this.#shelf.discard(this.#name);
      this.choose(this.#shelf.fallback);
      byId("menu").focus();
    }
  }

  /** @param {string} name @param {boolean} mayRun @returns {Promise<void>} */
  async #open(name, mayRun) {
    [this.#wanted, this.#removed] = [name, ""];
    this.#runs.clear();
    this.#refresh();
    say("Loading…", true);
    const original = await this.#shelf.original(name).catch(messageOf);
    if (this.#wanted !== name) return this.ready;
    if (typeof original === "string") {
      if (!this.#shelf.has(this.#name)) await this.#open(this.#shelf.ownNames[0], false);
      this.#wanted = this.#name;
      this.#refresh();
      return say(`Cannot load ${name}: ${original}.`);
    }
    [this.#name, this.#original, this.#shelf.current] = [name, original, name];
    history.replaceState({ name }, "");
    this.#load();
    if (mayRun) this.#runIfKnown();
  }

  #load() {
    for (const field of FIELDS)
      this.#editors[field].load((this.#seen[field] = this.#stored(field)));
    this.#runs.clear();
    this.#refresh();
    say("Press Run.");
  }

  /** Makes a new entry, and gives its name. @param {string} wanted @param {Work} work */
  #copy(wanted, { script, input, inputs }) {
    const name = this.#shelf.add({ name: wanted, script });
    this.#shelf.keep(name, "input", input || null);
    this.#shelf.keep(name, "inputs", inputs || null);
    return name;
  }

  /** @param {Field} field */
  #stored(field) {
    return this.#shelf.edited(this.#name, field) ?? this.#original[field];
  }

  /** @param {Field} field */
  #keep(field) {
    const [{ text }, stored] = [this.#editors[field], this.#stored(field)];
    if (stored !== this.#seen[field] && stored !== text) this.#setAside();
    this.#seen[field] = text;
    if (stored !== text) {
      this.#shelf.keep(this.#name, field, text === this.#original[field] ? null : text);
    }
    this.#refresh();
  }

  /** Saves what another tab wrote, if this one is about to write without having seen it. */
  #setAside() {
    const [script, input, inputs] = FIELDS.map((field) => this.#stored(field));
    const name = this.#copy(`${this.title} from another tab`, { script, input, inputs });
    queueMicrotask(() => remark(`Another tab's version is on the menu as “${name}”.`));
  }

  /** Takes over what another tab has stored, as an edit that can be undone. */
  async #catchUp() {
    if (this.isLoading || this.#name === "") return;
    if (!this.#shelf.has(this.#name)) {
      const gone = this.#menu.chosenText;
      await this.choose(this.#shelf.fallback, false);
      return remark(`Another tab has deleted “${gone}”, so this is “${this.title}”.`);
    }
    for (const field of FIELDS) {
      const stored = this.#stored(field);
      if (stored !== this.#seen[field]) this.#editors[field].revise((this.#seen[field] = stored));
    }
    this.#refresh();
  }

  #refresh() {
    const [shelf, name] = [this.#shelf, this.#name];
    this.#menu.show(this.#wanted);
    // What is typed or pasted meanwhile would go to the script that is being left.
    for (const id of ["script-pane", "input-pane", "running"]) byId(id).inert = this.isLoading;
    byId("reset").hidden = !shelf.isExample(name);
    byId("reset").toggleAttribute("disabled", !shelf.isEdited(name));
    byId("rename").hidden = shelf.isExample(name);
    byId("remove").hidden = shelf.isExample(name) || shelf.isRemoved(name);
    byId("unsaved").hidden = shelf.keepsAll;
    this.#showRemoval([name, this.#removed].find((it) => shelf.isRemoved(it)) ?? "");
  }

  /** @param {string} name */
  #showRemoval(name) {
    const [title, isOpen] = [this.#shelf.title(name), name === this.#name];
    const text = `“${title}” ${isOpen ? "has been removed" : "is under Removed, at the menu's end"}.`;
    // Building it anew would take the focus from its buttons.
    if (this.#noticed === (name && text)) return;
    this.#noticed = name && text;
    const buttons = [button("Restore", () => this.#restore(name))];
    if (isOpen) buttons.push(button("Delete for good", () => this.#discard()));
    byId("notices").replaceChildren(...(name ? [notice("removal", text, ...buttons)] : []));
  }

  /** Only a script of puz's own runs without being asked. */
  #runIfKnown() {
    if (this.#shelf.isKnown(this.#name) && this.#editors.script.text === this.#original.script) {
      this.#runs.start("run", false);
    }
  }
}
