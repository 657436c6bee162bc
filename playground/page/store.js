// The browser's storage, with this visit's own memory for what that refuses.

/** Pages of one host share their storage. */
const PREFIX = `puz:${location.pathname.replace(/index\.html$/, "")}:`;

export class Store {
  /** @type {Map<string, string | null>} */
  #refused = new Map();
  #storage;

  /** @param {() => Storage} storage It throws where storage is switched off. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** The keys whose latest values will not survive a reload. */
  get refused() {
    return [...this.#refused.keys()];
  }

  /** @param {string} key */
  get(key) {
    try {
      if (!this.#refused.has(key)) return this.#storage().getItem(PREFIX + key);
    } catch {
      // Then nothing was stored.
    }
    return this.#refused.get(key) ?? null;
  }

  /** A value that does not fit leaves the one before it stored. */
  set(/** @type {string} */ key, /** @type {string | null} */ value) {
    try {
      if (value === null) this.#storage().removeItem(PREFIX + key);
      else this.#storage().setItem(PREFIX + key, value);
      this.#refused.delete(key);
    } catch {
      this.#refused.set(key, value);
    }
  }
}
