// What a run gave: lines, answers, verdicts, errors and pictures. All of it goes in as text.

import { element } from "../../src/picture/page/controls.js";
import { Player } from "../../src/picture/page/player.js";
import { Reports } from "./reports.js";

/**
 * @typedef {import("./runner.js").Message} Message
 * @typedef {import("./runner.js").Place} Place
 *
 * @typedef {object} Sources The editors, by the names that places have for them.
 * @property {(source: string) => boolean} has
 * @property {(place: Place) => void} visit
 * @property {(places: Place[]) => void} markReasons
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
  passed = 0;
  failed = 0;
  explained = 0;

  /** @type {import("./marks.js").Mark[]} */
  #wrongAnswers = [];
  /** @type {Extract<Message, {kind: "show"}>[]} */
  #shows = [];
  /** @type {Player | null} */
  #player = null;
  #log;
  #stage;
  #sources;
  #reports;

  /** @param {HTMLElement} log @param {HTMLElement} stage @param {Sources} sources */
  constructor(log, stage, sources) {
    this.#log = log;
    this.#stage = stage;
    this.#sources = sources;
    this.#reports = new Reports(log, sources);
  }

  get marks() {
    return [...this.#wrongAnswers, ...this.#reports.marks];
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
    this.#wrongAnswers = [];
    this.#reports = new Reports(this.#log, this.#sources);
    this.#sources.markReasons([]);
    this.passed = this.failed = this.explained = 0;
  }

  /** @param {Exclude<Message, {kind: "done"}>} message */
  add(message) {
    switch (message.kind) {
      case "answer":
        return this.#addAnswer(message);
      case "result": {
        const gloss = message.gloss && element("span", { class: "gloss" }, ` ${message.gloss}`);
        return this.#log.append(element("pre", { class: "result" }, message.text, gloss));
      }
      case "show":
        return void this.#shows.push(message);
      case "verdict":
        return this.#addVerdict(message);
      case "problem":
      case "explanation":
        this.failed += Number(message.severity === "error");
        this.explained += Number(message.kind === "explanation");
        return this.#reports.add(message);
      default:
        return this.#log.append(element("pre", { class: message.kind }, message.text));
    }
  }

  /** Starts the pictures, and brings the first error or else the last line into sight. */
  finish() {
    if (this.#shows.length > 0) {
      this.#player = new Player(
        this.#shows.map(({ show }) => show),
        (show, frame) => this.#sources.markReasons(this.#shows[show].reasons[frame] ?? []),
      );
      this.#stage.append(this.#player.root);
    }
    const error = this.#log.querySelector(".error, .failed, .explanation");
    this.#log.scrollTop = error instanceof HTMLElement ? error.offsetTop : this.#log.scrollHeight;
  }

  /** Parts that share an input run together, so one may come before its turn. */
  #addAnswer(/** @type {Extract<Message, {kind: "answer"}>} */ { part, rank, text, milliseconds }) {
    const answer = element(
      "div",
      { class: "answer", "data-rank": String(rank) },
      element("span", {}, `part ${part}`),
      element("pre", {}, text),
      element("time", {}, duration(milliseconds)),
    );
    const later = [...this.#log.querySelectorAll(".answer")].find(
      (other) => Number(other.getAttribute("data-rank")) > rank,
    );
    this.#log.insertBefore(answer, later ?? null);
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
    if (!passed) this.#wrongAnswers.push({ place, severity: "error", message, isUrgent: true });
  }
}
