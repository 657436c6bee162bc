// The scripts on the menu. Each keeps its own edits, in this browser, so none is ever discarded.
// playground/README.md gives the stored format, which every later release must read.

import { download } from "./downloads.js";
import { Store } from "./store.js";

/**
 * @typedef {{script: string, input: string, inputs: string}} Work `inputs` is as inputs.js writes it.
 * @typedef {keyof Work} Field
 * @typedef {{name: string, group: string, puzzle: string, hasInput: boolean, parts: string[]}} Example
 * @typedef {{name: string, script: string, input?: string, isSample?: boolean}} Added
 */

export const FIELDS = /** @type {const} */ (["script", "input", "inputs"]);
const OWN = "your own";
const FIRST_EXAMPLE = "fold";

export const STARTER = `# Paste an input, then press Run. The Manual has the language and its functions.
let numbers = input.ints()

part 1 = numbers.sum()

example {
  input = "1 2 3"
  part 1 = 6
}
`;

const sharedName = (/** @type {number} */ index) => `shared ${index + 1}`;
const downloadText = async (/** @type {string} */ path) => (await download(path)).text();

/** The parts' own inputs as one text, which is empty if all are. @param {string[][]} pairs */
export function packed(pairs) {
  const given = pairs.filter(([, text]) => text !== "").sort(([a], [b]) => (a < b ? -1 : 1));
  return given.length > 0 ? JSON.stringify(given) : "";
}

/** @param {string} inputs @returns {Map<string, string>} */
export const unpacked = (inputs) => new Map(JSON.parse(inputs || "[]"));

/** An entry's name is its key in the storage, and never changes. The menu shows its title. */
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
    return [OWN, ...this.#entries.map(({ name }) => name)];
  }

  /** What to open in place of one that has gone. */
  get fallback() {
    return this.ownNames.findLast((name) => !this.isRemoved(name)) ?? FIRST_EXAMPLE;
  }

  /** @param {string} name */
  has(name) {
    return this.ownNames.includes(name) || this.isExample(name);
  }

  /** @param {string} name */
  isExample(name) {
    return this.examples.some((example) => example.name === name);
  }

  /** Whether its original is puz's own, and so safe to run unasked. @param {string} name */
  isKnown(name) {
    return this.isExample(name) || this.#added.some((it) => it.name === name && it.isSample);
  }

  /** The one last chosen in this tab, or for a new tab in any. */
  get current() {
    const chosen = [this.#ofTab, this.#store].map((store) => store.get("current"));
    return chosen.find((name) => name !== null && this.has(name)) ?? FIRST_EXAMPLE;
  }

  set current(name) {
    for (const store of [this.#ofTab, this.#store]) store.set("current", name);
  }

  /** Whether every edit will survive a reload. */
  get keepsAll() {
    return this.#store.refused.every((key) => key === "current");
  }

  /** @param {string} key */
  #list(key) {
    return JSON.parse(this.#store.get(key) ?? "[]");
  }

  /** @param {string} key @param {unknown[]} list */
  #setList(key, list) {
    this.#store.set(key, list.length > 0 ? JSON.stringify(list) : null);
  }

  /** A deleted one leaves a gap, so that the others keep their numbers. @returns {(string | null)[]} */
  get #shared() {
    return this.#list("shared");
  }

  /** @returns {Added[]} */
  get #added() {
    return this.#list("added");
  }

  /** @returns {Map<string, string>} */
  get #titles() {
    return new Map(this.#list("titles"));
  }

  /** @returns {Added[]} */
  get #entries() {
    const shared = this.#shared.flatMap((script, index) =>
      script === null ? [] : { name: sharedName(index), script },
    );
    return [...this.#added, ...shared];
  }

  /** @param {string} name */
  title(name) {
    return this.#titles.get(name) ?? name;
  }

  /** @param {string} title */
  hasTitle(title) {
    return this.isExample(title) || this.ownNames.some((name) => this.title(name) === title);
  }

  /** @param {string} name @param {string} title */
  rename(name, title) {
    const titles = [...this.#titles.set(name, title)];
    this.#setList(
      "titles",
      titles.filter(([name, title]) => name !== title),
    );
  }

  /** Puts a script from a link on the menu, and gives its name there. @param {string} script */
  addShared(script) {
    const shared = this.#shared;
    const known = shared.findIndex(
      (old, index) => old === script && this.edited(sharedName(index), "script") === null,
    );
    if (known < 0) this.#setList("shared", [...shared, script]);
    const name = sharedName(known < 0 ? shared.length : known);
    this.setRemoved(name, false);
    return name;
  }

  /** The same for any other script. A name that is taken gets a number. @param {Added} entry */
  add(entry) {
    let { name } = entry;
    for (let number = 2; this.has(name) || this.hasTitle(name); number++) {
      name = `${entry.name} (${number})`;
    }
    this.#setList("added", [...this.#added, { ...entry, name }]);
    return name;
  }

  /** A sample of the manual takes the place of one that was only looked at. @param {Added} sample */
  addSample(sample) {
    for (const { name, isSample } of this.#added) {
      if (isSample && !this.isEdited(name) && this.title(name) === name) this.discard(name);
    }
    return this.add({ ...sample, isSample: true });
  }

  /** The entry that a file was opened as, if it still holds just that. @param {Added} file */
  find(file) {
    const isSame = (/** @type {Added} */ { name, script }) =>
      name.startsWith(file.name) &&
      !this.isRemoved(name) &&
      (this.edited(name, "script") ?? script) === file.script;
    return this.#added.find(isSame)?.name;
  }

  /** A removed one keeps all that it holds, until it is discarded. @param {string} name */
  isRemoved(name) {
    return this.#list("removed").includes(name);
  }

  /** @param {string} name @param {boolean} isRemoved */
  setRemoved(name, isRemoved) {
    const others = this.#list("removed").filter((/** @type {string} */ it) => it !== name);
    this.#setList("removed", isRemoved ? [...others, name] : others);
  }

  /** @param {string} name */
  discard(name) {
    this.#setList(
      "shared",
      this.#shared.map((script, index) => (sharedName(index) === name ? null : script)),
    );
    this.#setList(
      "added",
      this.#added.filter((it) => it.name !== name),
    );
    this.reset(name);
    this.rename(name, name);
    this.setRemoved(name, false);
  }

  /** As it was before any edit. @param {string} name @returns {Promise<Work>} */
  async original(name) {
    const example = this.examples.find((example) => example.name === name);
    if (!example) {
      const entry = this.#entries.find((it) => it.name === name);
      return { script: entry?.script ?? STARTER, input: entry?.input ?? "", inputs: "" };
    }
    const file = (/** @type {string} */ ending) => downloadText(`examples/${name}.${ending}`);
    const [script, input, inputs] = await Promise.all([
      file("puz"),
      example.hasInput ? file("txt") : "",
      Promise.all(example.parts.map(async (part) => [part, await file(`${part}.txt`)])),
    ]);
    return { script, input, inputs: packed(inputs) };
  }

  /** `null` if it is as it was. @param {string} name @param {Field} field */
  edited(name, field) {
    return this.#store.get(`${name}:${field}`);
  }

  /** @param {string} name */
  isEdited(name) {
    return FIELDS.some((field) => this.edited(name, field) !== null);
  }

  /** @param {string} name @param {Field} field @param {string | null} text */
  keep(name, field, text) {
    this.#store.set(`${name}:${field}`, text);
  }

  /** @param {string} name */
  reset(name) {
    for (const field of FIELDS) this.keep(name, field, null);
  }
}
