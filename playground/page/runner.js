// Hands jobs to the worker, and stops them.

/**
 * @typedef {{action: "run" | "test", script: string, input: string}} Job
 *
 * @typedef {object} Place
 * @property {string} source "script", "input", or the name of a text that has no editor.
 * @property {[number, number]} from A line and a column in characters, both counted from 1.
 * @property {[number, number]} to
 * @property {string} label
 *
 * @typedef {{kind: "print" | "note" | "result" | "panic", text: string}
 *   | {kind: "answer", part: string, text: string, milliseconds: number}
 *   | {kind: "show", show: import("../../src/picture/page/film.js").Show}
 *   | {kind: "verdict", example: string, part: string, passed: boolean, expected: string,
 *      actual: string, place: Place}
 *   | {kind: "problem", severity: "error" | "warning", message: string, text: string,
 *      places: Place[]}
 *   | {kind: "done"}} Message
 */

export class Runner {
  #worker = Runner.#spawn();
  #isBusy = false;
  #interpreter;

  /** @param {WebAssembly.Module} interpreter */
  constructor(interpreter) {
    this.#interpreter = interpreter;
  }

  static #spawn() {
    return new Worker("worker.js", { type: "module" });
  }

  /** Stops any job that is still going. @param {Job} job @param {(message: Message) => void} hear */
  start(job, hear) {
    this.stop();
    this.#isBusy = true;
    this.#worker.onmessage = ({ data }) => {
      this.#isBusy = data.kind !== "done";
      hear(data);
    };
    this.#worker.onerror = () => {
      const message = "the browser could not run the interpreter; reload the page";
      hear({ kind: "problem", severity: "error", message, text: `  × ${message}`, places: [] });
      hear({ kind: "done" });
    };
    this.#worker.postMessage({ interpreter: this.#interpreter, job });
  }

  stop() {
    if (this.#isBusy) {
      this.#worker.onmessage = null;
      this.#worker.terminate();
      this.#worker = Runner.#spawn();
      this.#isBusy = false;
    }
  }
}
