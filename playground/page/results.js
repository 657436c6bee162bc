// What a run gave: lines, answers, verdicts, errors and pictures. All of it goes in as text.

import { element } from "../../src/picture/page/controls.js";
import { Player } from "../../src/picture/page/player.js";

/**
 * @typedef {import("./runner.js").Message} Message
 * @typedef {import("./runner.js").Place} Place
 */

/** A time to about three figures. @param {number} milliseconds */
export function duration(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return milliseconds < 0.1 ? "< 0.1 ms" : `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

export class Results {
  /** @type {import("./editor.js").Mark[]} */
  marks = [];
  passed = 0;
  failed = 0;

  /** @type {import("../../src/picture/page/film.js").Show[]} */
  #shows = [];
  /** @type {Player | null} */
  #player = null;
  #log;
  #stage;
  #visit;

  /** @param {HTMLElement} log @param {HTMLElement} stage @param {(place: Place) => void} visit */
  constructor(log, stage, visit) {
    this.#log = log;
    this.#stage = stage;
    this.#visit = visit;
  }

  clear() {
    this.#player?.close();
    this.#player = null;
    this.#log.replaceChildren();
    this.#shows = [];
    this.marks = [];
    this.passed = this.failed = 0;
  }

  /** @param {Exclude<Message, {kind: "done"}>} message */
  add(message) {
    switch (message.kind) {
      case "answer":
        return this.#log.append(
          element(
            "div",
            { class: "answer" },
            element("span", {}, `part ${message.part}`),
            element("pre", {}, message.text),
            element("time", {}, duration(message.milliseconds)),
          ),
        );
      case "show":
        return void this.#shows.push(message.show);
      case "verdict":
        return this.#addVerdict(message);
      case "problem":
        return this.#addProblem(message);
      default:
        return this.#log.append(element("pre", { class: message.kind }, message.text));
    }
  }

  /** Starts the pictures, and brings the first error or else the last line into sight. */
  finish() {
    if (this.#shows.length > 0) {
      this.#player = new Player(this.#shows);
      this.#stage.append(this.#player.root);
    }
    const error = this.#log.querySelector(".error, .failed");
    this.#log.scrollTop = error instanceof HTMLElement ? error.offsetTop : this.#log.scrollHeight;
  }

  /** @param {Extract<Message, {kind: "verdict"}>} verdict */
  #addVerdict({ example, part, passed, expected, actual, place }) {
    const message = passed ? actual : `expected ${expected}, got ${actual}`;
    this.#log.append(
      element(
        "div",
        { class: `verdict ${passed ? "passed" : "failed"}` },
        element("span", {}, `${passed ? "✓" : "✗"} ${example}, part ${part}`),
        element("pre", {}, message),
      ),
    );
    this[passed ? "passed" : "failed"] += 1;
    if (!passed) this.marks.push({ place, severity: "error", message });
  }

  /** @param {Extract<Message, {kind: "problem"}>} problem */
  #addProblem({ severity, message, text, places }) {
    const inEditors = places.filter(({ source }) => source === "script" || source === "input");
    const links = inEditors.map((place) => {
      const link = element(
        "button",
        { type: "button" },
        `Go to ${place.source}, line ${place.from[0]}`,
      );
      link.addEventListener("click", () => this.#visit(place));
      return link;
    });
    this.#log.append(
      element(
        "div",
        { class: `problem ${severity}` },
        element("pre", {}, text.trimEnd()),
        ...links,
      ),
    );
    this.marks.push(...inEditors.map((place) => ({ place, severity, message })));
    this.failed += Number(severity === "error");
  }
}
