// Lists the shelf's scripts by kind.

import { element } from "../../src/picture/page/controls.js";

export class Menu {
  #listed = "";
  #select;
  #shelf;

  /** @param {HTMLSelectElement} select @param {import("./shelf.js").Shelf} shelf */
  constructor(select, shelf) {
    this.#select = select;
    this.#shelf = shelf;
  }

  get chosenText() {
    return this.#select.selectedOptions[0]?.text ?? "";
  }

  /** @param {string} chosen */
  show(chosen) {
    const shelf = this.#shelf;
    const own = shelf.ownNames.map((name) => ({
      name,
      group: shelf.isRemoved(name) ? "Removed" : "Yours",
      text: shelf.title(name),
    }));
    const examples = shelf.examples.map(({ name, group, puzzle }) => ({
      name,
      group,
      text: `${name}${shelf.isEdited(name) ? " (edited)" : ""}: ${puzzle}`,
    }));
    const inGroup = (/** @type {string} */ label) => own.filter(({ group }) => group === label);
    const entries = [...inGroup("Yours"), ...examples, ...inGroup("Removed")];
    // Building it anew would close it under the pointer.
    if (JSON.stringify(entries) !== this.#listed) {
      this.#listed = JSON.stringify(entries);
      const groups = [...new Set(entries.map(({ group }) => group))].map((label) => {
        const members = entries.filter(({ group }) => group === label);
        const options = members.map(({ name, text }) => new Option(text, name));
        return element("optgroup", { label }, ...options);
      });
      this.#select.replaceChildren(...groups);
    }
    this.#select.value = chosen;
  }
}
