// The scripts on the menu. Each keeps its own edits, in this browser, so none is ever discarded.
// playground/README.md gives the stored format, which every later release must read.

import { download } from "./downloads.js";
import { Store } from "./store.js";

/**
 * @typedef {{script: string, input: string}} Work
 * @typedef {keyof Work} Part
 * @typedef {{name: string, group: string, puzzle: string, hasInput: boolean}} Example
 * @typedef {{name: string, script: string}} Added
 */

export const PARTS = /** @type {const} */ (["script", "input"]);
export const OWN = "your own";

const STARTER = `# Paste an input below, then press Run.
let numbers = input.ints()

part 1 = numbers.sum()

example {
  input = "1 2 3"
  part 1 = 6
}
`;

const sharedName = (/** @type {number} */ index) => `shared ${index + 1}`;
const downloadText = async (/** @type {string} */ path) => (await download(path)).text();

export class Shelf {
  #store = new Store(() => localStorage);
  #ofTab = new Store(() => sessionStorage);

  /** @param {Example[]} examples */
  constructor(examples) {
    this.examples = examples;
  }

  static async open() {
    return new Shelf(JSON.parse(await downloadText("examples/index.json")));
  }

  /** The names of all but the examples. */
  get ownNames() {
    return [OWN, ...this.#removable.map(({ name }) => name)];
  }

  /** @param {string} name */
  has(name) {
    return this.ownNames.includes(name) || this.isExample(name);
  }

  /** @param {string} name */
  isExample(name) {
    return this.examples.some((example) => example.name === name);
  }

  /** @param {string} name */
  isRemovable(name) {
    return this.#removable.some((it) => it.name === name);
  }

  /** The one last chosen in this tab, or for a new tab in any. */
  get current() {
    const chosen = [this.#ofTab, this.#store].map((store) => store.get("current"));
    return chosen.find((name) => name !== null && this.has(name)) ?? "fold";
  }

  set current(name) {
    for (const store of [this.#ofTab, this.#store]) store.set("current", name);
  }

  /** Whether every edit will survive a reload. */
  get keepsAll() {
    return this.#store.refused.every((key) => key === "current");
  }

  /** A removed one leaves a gap, so that the others keep their numbers. @returns {(string | null)[]} */
  get #shared() {
    return JSON.parse(this.#store.get("shared") ?? "[]");
  }

  /** @returns {Added[]} */
  get #added() {
    return JSON.parse(this.#store.get("added") ?? "[]");
  }

  /** @returns {Added[]} */
  get #removable() {
    const shared = this.#shared.flatMap((script, index) =>
      script === null ? [] : { name: sharedName(index), script },
    );
    return [...this.#added, ...shared];
  }

  /** Puts a script from a link on the menu, and gives its name there. @param {string} script */
  addShared(script) {
    const shared = this.#shared;
    const known = shared.findIndex(
      (old, index) => old === script && this.edited(sharedName(index), "script") === null,
    );
    if (known < 0) this.#store.set("shared", JSON.stringify([...shared, script]));
    return sharedName(known < 0 ? shared.length : known);
  }

  /** The same for any other script. A name that is taken gets a number. @param {Added} wanted */
  add({ name: wanted, script }) {
    let name = wanted;
    for (let number = 2; this.has(name); number++) {
      const isKnown = this.#added.some((old) => old.name === name && old.script === script);
      if (isKnown && !this.isEdited(name)) return name;
      name = `${wanted} (${number})`;
    }
    this.#store.set("added", JSON.stringify([...this.#added, { name, script }]));
    return name;
  }

  /** @param {string} name */
  remove(name) {
    this.reset(name);
    const shared = this.#shared.map((script, index) =>
      sharedName(index) === name ? null : script,
    );
    this.#store.set("shared", JSON.stringify(shared));
    this.#store.set("added", JSON.stringify(this.#added.filter((it) => it.name !== name)));
  }

  /** As it was before any edit. @param {string} name @returns {Promise<Work>} */
  async original(name) {
    const example = this.examples.find((example) => example.name === name);
    if (!example) {
      const script = this.#removable.find((it) => it.name === name)?.script ?? STARTER;
      return { script, input: "" };
    }
    const [script, input] = await Promise.all([
      downloadText(`examples/${name}.puz`),
      example.hasInput ? downloadText(`examples/${name}.txt`) : "",
    ]);
    return { script, input };
  }

  /** `null` if it is as it was. @param {string} name @param {Part} part */
  edited(name, part) {
    return this.#store.get(`${name}:${part}`);
  }

  /** @param {string} name */
  isEdited(name) {
    return PARTS.some((part) => this.edited(name, part) !== null);
  }

  /** @param {string} name @param {Part} part @param {string | null} text */
  keep(name, part, text) {
    this.#store.set(`${name}:${part}`, text);
  }

  /** @param {string} name */
  reset(name) {
    for (const part of PARTS) this.keep(name, part, null);
  }
}
