// What a run gave: lines, answers, verdicts, errors and pictures. All of it goes in as text.

import { element } from "../../src/picture/page/controls.js";
import { Player } from "../../src/picture/page/player.js";

/**
 * @typedef {import("./runner.js").Message} Message
 * @typedef {import("./runner.js").Place} Place
 */

/** In CSS pixels. */
const SCROLL_BAR = 16;
const MOST_COLUMNS = 100;

/** A time to about three figures. @param {number} milliseconds */
export function duration(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return milliseconds < 0.1 ? "< 0.1 ms" : `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

export class Results {
  /** @type {import("./marks.js").Mark[]} */
  marks = [];
  passed = 0;
  failed = 0;
  explained = 0;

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

  /** How many characters of an error fit on a line. */
  get columns() {
    const line = element("pre", {}, element("span", {}, "0".repeat(10)));
    const sample = this.#log.appendChild(element("div", { class: "problem" }, line));
    const characterWidth = (line.firstElementChild?.getBoundingClientRect().width ?? 0) / 10;
    const columns = Math.floor((line.clientWidth - SCROLL_BAR) / characterWidth);
    sample.remove();
    return Math.min(columns, MOST_COLUMNS);
  }

  clear() {
    this.#player?.close();
    this.#player = null;
    this.#log.replaceChildren();
    this.#shows = [];
    this.marks = [];
    this.passed = this.failed = this.explained = 0;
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
      case "result": {
        const gloss = message.gloss && element("span", { class: "gloss" }, ` ${message.gloss}`);
        return this.#log.append(element("pre", { class: "result" }, message.text, gloss));
      }
      case "show":
        return void this.#shows.push(message.show);
      case "verdict":
        return this.#addVerdict(message);
      case "problem":
      case "explanation":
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
    const error = this.#log.querySelector(".error, .failed, .explanation");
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

  /** @param {Extract<Message, {places: Place[]}>} problem */
  #addProblem({ kind, severity, message, text, places }) {
    const inEditors = places.filter(({ source }) => source === "script" || source === "input");
    const label = (/** @type {Place} */ place) => `Go to ${place.source}, line ${place.from[0]}`;
    const firstOfLines = inEditors.filter(
      (place, index) => inEditors.findIndex((other) => label(other) === label(place)) === index,
    );
    const links = firstOfLines.map((place) => {
      const link = element("button", { type: "button" }, label(place));
      link.addEventListener("click", () => this.#visit(place));
      return link;
    });
    this.#log.append(
      element(
        "div",
        { class: `problem ${kind === "problem" ? severity : kind}` },
        element("pre", {}, text.trimEnd()),
        ...links,
      ),
    );
    this.marks.push(...inEditors.map((place) => ({ place, severity, message })));
    this.failed += Number(severity === "error");
    this.explained += Number(kind === "explanation");
  }
}
