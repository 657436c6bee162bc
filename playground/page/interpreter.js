// One instance of the WebAssembly module (see src/web), as a worker calls it.

import { stacks } from "./stacks.js";

/** @typedef {import("./stacks.js").Export} Export */

export class OutOfMemory extends Error {}

export class Interpreter {
  /** @type {(message: any) => void} */
  #hear = () => {};
  #exports;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    const decoder = new TextDecoder();
    const page = {
      send: (/** @type {number} */ start, /** @type {number} */ length) =>
        this.#hear(JSON.parse(decoder.decode(this.#bytes(start, length)))),
      now: () => performance.now(),
      out_of_memory() {
        throw new OutOfMemory();
      },
      find_stack: stacks.finder(() => this.#function("go_on")),
    };
    this.#exports = new WebAssembly.Instance(module, { page }).exports;
  }

  /**
   * After this has thrown, the instance is of no more use.
   * @param {string} name
   * @param {string[]} texts
   * @param {number[]} numbers
   * @param {(message: any) => void} hear
   */
  async call(name, texts, numbers, hear) {
    this.#hear = hear;
    for (const text of texts.map((text) => new TextEncoder().encode(text))) {
      this.#bytes(Number(this.#function("room_for")(text.length)), text.length).set(text);
    }
    await stacks.enter(this.#function(name))(...numbers);
  }

  /** @param {string} name @returns {Export} */
  #function(name) {
    return /** @type {Export} */ (this.#exports[name]);
  }

  /** Addresses past 2 GiB arrive as negative numbers. @param {number} start @param {number} length */
  #bytes(start, length) {
    const { buffer } = /** @type {WebAssembly.Memory} */ (this.#exports.memory);
    return new Uint8Array(buffer, start >>> 0, length >>> 0);
  }
}
