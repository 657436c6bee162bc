// The scripts on the menu. Each keeps its own edits, in this browser, so none is ever discarded.

/**
 * @typedef {{script: string, input: string}} Work
 * @typedef {keyof Work} Part
 */

const OWN = "your own";
const SHARED = "shared ";
const STARTER = `# Paste an input below, then press Run.
let numbers = input.ints()

part 1 = numbers.sum()

example {
  input = "1 2 3"
  part 1 = 6
}
`;

/** @param {string} path */
async function download(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} is missing`);
  return response.text();
}

/** The browser's storage, with this visit's own memory for what that refuses. */
class Store {
  /** @type {Map<string, string | null>} */
  #refused = new Map();
  // Pages of one host share their storage.
  #prefix = `puz:${location.pathname.replace(/index\.html$/, "")}:`;

  get keepsAll() {
    return this.#refused.size === 0;
  }

  /** @param {string} key */
  get(key) {
    try {
      if (!this.#refused.has(key)) return localStorage.getItem(this.#prefix + key);
    } catch {
      // Storage is switched off.
    }
    return this.#refused.get(key) ?? null;
  }

  /** @param {string} key @param {string | null} value */
  set(key, value) {
    try {
      localStorage.removeItem(this.#prefix + key);
      if (value !== null) localStorage.setItem(this.#prefix + key, value);
      this.#refused.delete(key);
    } catch {
      this.#refused.set(key, value);
    }
  }
}

export class Shelf {
  #store = new Store();
  #examples;

  /** @param {{name: string, hasInput: boolean}[]} examples */
  constructor(examples) {
    this.#examples = examples;
  }

  static async open() {
    return new Shelf(JSON.parse(await download("examples/index.json")));
  }

  get names() {
    const shared = this.#shared.map((_, index) => `${SHARED}${index + 1}`);
    return [OWN, ...shared, ...this.#examples.map(({ name }) => name)];
  }

  /** The one last chosen. */
  get current() {
    return this.names.find((name) => name === this.#store.get("current")) ?? "fold";
  }

  set current(name) {
    this.#store.set("current", name);
  }

  /** Whether every edit will survive a reload. */
  get keepsAll() {
    return this.#store.keepsAll;
  }

  /** @returns {string[]} */
  get #shared() {
    return JSON.parse(this.#store.get("shared") ?? "[]");
  }

  /** Puts a script from a link on the menu, and gives its name there. @param {string} script */
  addShared(script) {
    const shared = this.#shared;
    const nameOf = (/** @type {number} */ index) => `${SHARED}${index + 1}`;
    const known = shared.findIndex(
      (old, index) => old === script && this.edited(nameOf(index), "script") === null,
    );
    if (known < 0) this.#store.set("shared", JSON.stringify([...shared, script]));
    return nameOf(known < 0 ? shared.length : known);
  }

  /** @param {string} name */
  isExample(name) {
    return this.#examples.some((example) => example.name === name);
  }

  /** As it was before any edit. @param {string} name @returns {Promise<Work>} */
  async original(name) {
    const example = this.#examples.find((example) => example.name === name);
    if (!example) {
      return {
        script: name === OWN ? STARTER : this.#shared[Number(name.slice(SHARED.length)) - 1],
        input: "",
      };
    }
    const [script, input] = await Promise.all([
      download(`examples/${name}.puz`),
      example.hasInput ? download(`examples/${name}.txt`) : "",
    ]);
    return { script, input };
  }

  /** `null` if it is as it was. @param {string} name @param {Part} part */
  edited(name, part) {
    return this.#store.get(`${name}:${part}`);
  }

  /** @param {string} name @param {Part} part @param {string | null} text */
  keep(name, part, text) {
    this.#store.set(`${name}:${part}`, text);
  }
}
