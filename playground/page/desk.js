// The script that is open: keeps the editors, the shelf and other tabs in step.

import { Menu } from "./menu.js";
import { byId, messageOf, remark, say } from "./page.js";
import { OWN, PARTS } from "./shelf.js";

/**
 * @typedef {import("./shelf.js").Part} Part
 * @typedef {Record<Part, import("./editor.js").Editor>} Editors
 */

export class Desk {
  /** The one that the editors hold, and the one that they will once it is loaded. */
  #name = "";
  #wanted = "";
  #original = { script: "", input: "" };
  /** What the shelf held when this tab last read or wrote it. */
  #seen = { script: "", input: "" };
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
    for (const part of PARTS) {
      editors[part].onEdit = (isWhole) => {
        this.#keep(part);
        runs.noteEdit();
        if (isWhole && part === "input") this.#runIfKnown();
      };
    }
    // A page that was put to sleep hears nothing of the storage meanwhile.
    for (const event of ["storage", "pageshow", "focus"]) {
      addEventListener(event, () => this.#catchUp());
    }
    addEventListener("beforeunload", (event) => shelf.keepsAll || event.preventDefault());
  }

  /** @param {string} name */
  async choose(name, mayRun = true) {
    this.#wanted = name;
    this.#runs.clear();
    this.#refresh();
    say("Loading…", true);
    const original = await this.#shelf.original(name).catch(messageOf);
    if (this.#wanted !== name) return;
    if (typeof original === "string") {
      if (!this.#shelf.has(this.#name)) await this.choose(OWN);
      this.#wanted = this.#name;
      this.#refresh();
      return say(`Cannot load ${name}: ${original}.`);
    }
    [this.#name, this.#original, this.#shelf.current] = [name, original, name];
    this.#load();
    if (mayRun) this.#runIfKnown();
  }

  /** Opens a script as a new entry on the menu, with the input that the user has given so far. */
  async adopt(/** @type {import("./shelf.js").Added} */ added) {
    const input = this.#shelf.edited(this.#name, "input");
    const name = this.#shelf.add(added);
    this.#shelf.keep(name, "input", input || null);
    await this.choose(name);
    remark(`${name} is now on the menu. Press Run.`);
  }

  reset() {
    if (confirm(`Discard your changes to the script and the input of “${this.#name}”?`)) {
      this.#shelf.reset(this.#name);
      this.#load();
      this.#runIfKnown();
    }
  }

  remove() {
    if (confirm(`Remove “${this.#name}” from the menu, with its edits and its input?`)) {
      this.#shelf.remove(this.#name);
      this.choose(OWN);
    }
  }

  #load() {
    for (const part of PARTS) this.#editors[part].load((this.#seen[part] = this.#stored(part)));
    this.#runs.clear();
    this.#refresh();
    say("Press Run.");
  }

  /** @param {Part} part */
  #stored(part) {
    return this.#shelf.edited(this.#name, part) ?? this.#original[part];
  }

  /** @param {Part} part */
  #keep(part) {
    const [{ text }, stored] = [this.#editors[part], this.#stored(part)];
    if (stored !== this.#seen[part] && stored !== text) this.#setAside();
    this.#seen[part] = text;
    if (stored !== text) {
      this.#shelf.keep(this.#name, part, text === this.#original[part] ? null : text);
    }
    this.#refresh();
  }

  /** Saves what another tab wrote, if this one is about to write without having seen it. */
  #setAside() {
    const name = this.#shelf.add({
      name: `${this.#name} from another tab`,
      script: this.#stored("script"),
    });
    this.#shelf.keep(name, "input", this.#stored("input") || null);
    queueMicrotask(() => remark(`Another tab's version is on the menu as “${name}”.`));
  }

  /** Takes over what another tab has stored, as an edit that can be undone. */
  #catchUp() {
    if (this.#name !== this.#wanted || this.#name === "") return;
    if (!this.#shelf.has(this.#name)) return void this.choose(OWN);
    for (const part of PARTS) {
      const stored = this.#stored(part);
      if (stored !== this.#seen[part]) this.#editors[part].revise((this.#seen[part] = stored));
    }
    this.#refresh();
  }

  #refresh() {
    this.#menu.show(this.#wanted);
    byId("reset").toggleAttribute("disabled", !this.#shelf.isEdited(this.#name));
    byId("remove").hidden = !this.#shelf.isRemovable(this.#name);
    byId("unsaved").hidden = this.#shelf.keepsAll;
  }

  /** Only an example's own script runs without being asked. */
  #runIfKnown() {
    if (this.#shelf.isExample(this.#name) && this.#editors.script.text === this.#original.script) {
      this.#runs.start("run", false);
    }
  }
}
