// Asks the interpreter's own analysis about the script, in a worker that no run holds up.

/**
 * @typedef {[from: number, to: number]} Range
 * @typedef {{form: string, doc: string, isOwn: boolean}} Description The doc is Markdown.
 * @typedef {{text: string, kind: string, description: Description | null}} Offer
 *
 * @typedef {object} Replies
 * @property {{range: Range, severity: "error" | "warning", message: string, fix: string | null}[]} problems
 * @property {{range: Range, offers: Offer[]}} complete
 * @property {{range: Range, descriptions: Description[]}} hover
 * @property {{range: Range, kind: string}[]} colours In order. Each kind is a class of editor.css.
 * @property {{parts: string[], hasSolve: boolean}} outline
 * @property {{text: string} | {refusal: string, range: Range | null}} format
 *
 * @typedef {{topic: keyof Replies, script: string, at: number}} Question
 */

export class Assistant {
  /** Replies come in the order of their questions. @type {((reply: any) => void)[]} */
  #waiting = [];
  /** @type {Worker | null} */
  #worker = null;
  #engine;

  /** @param {import("./downloads.js").Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * Gives `null` if there is nothing to say.
   * @template {keyof Replies} Topic
   * @param {Topic} topic @param {string} script
   * @returns {Promise<Replies[Topic] | null>}
   */
  ask(topic, script, at = 0) {
    this.#worker ??= this.#spawn();
    this.#worker.postMessage({ module: this.#engine.module, question: { topic, script, at } });
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #spawn() {
    const worker = this.#engine.spawn();
    worker.onmessage = ({ data }) => this.#waiting.shift()?.(data);
    worker.onerror = () => {
      worker.terminate();
      this.#worker = null;
      for (const resolve of this.#waiting.splice(0)) resolve(null);
    };
    return worker;
  }
}
