// Hands jobs to the worker, and stops them.

/**
 * @typedef {object} Job
 * @property {"run" | "test" | "explain"} action
 * @property {string} script
 * @property {string} input
 * @property {string} inputs The parts' own, as the shelf packs them.
 * @property {number} columns How wide an error may be drawn.
 *
 * @typedef {object} Place
 * @property {string} source "script", "input", "input PART", or the name of a text that has no editor.
 * @property {[number, number]} from A line and a column in characters, both counted from 1.
 * @property {[number, number]} to
 * @property {string} label
 *
 * @typedef {{kind: "print" | "note" | "panic", text: string}
 *   | {kind: "result", text: string, gloss: string}
 *   | {kind: "answer", part: string, rank: number, text: string, milliseconds: number}
 *   | {kind: "show", show: import("../../src/picture/page/film.js").Show, reasons: Place[][]}
 *   | {kind: "verdict", example: string, part: string, passed: boolean, expected: string,
 *      actual: string, place: Place}
 *   | {kind: "problem" | "explanation", severity: "error" | "warning", message: string,
 *      text: string, values: string, places: Place[]}
 *   | {kind: "done"}} Message
 */

export class Runner {
  /** @type {Worker | null} */
  #worker = null;
  #isBusy = false;
  #engine;

  /** @param {import("./downloads.js").Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** Stops any job that is still going. @param {Job} job @param {(message: Message) => void} hear */
  start(job, hear) {
    this.stop();
    this.#isBusy = true;
    this.#worker ??= this.#engine.spawn();
    this.#worker.onmessage = ({ data }) => {
      this.#isBusy = data.kind !== "done";
      hear(data);
    };
    this.#worker.onerror = () => {
      this.stop();
      const message = "the browser could not run the interpreter; reload the page";
      const text = `  × ${message}`;
      hear({ kind: "problem", severity: "error", message, text, values: "", places: [] });
      hear({ kind: "done" });
    };
    this.#worker.postMessage({ module: this.#engine.module, job });
  }

  stop() {
    if (this.#worker && this.#isBusy) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
      [this.#worker, this.#isBusy] = [null, false];
    }
  }
}
