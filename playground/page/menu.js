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

  /** @param {string} chosen */
  show(chosen) {
    const own = this.#shelf.ownNames.map((name) => ({ name, group: "Yours", puzzle: "" }));
    const entries = [...own, ...this.#shelf.examples].map(({ name, group, puzzle }) => {
      const title = this.#shelf.isEdited(name) ? `${name} (edited)` : name;
      return { name, group, text: puzzle ? `${title}: ${puzzle}` : title };
    });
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
