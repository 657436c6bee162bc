// A run's errors, warnings and explanations: their texts, and their marks in the editors.

import { element } from "../../src/picture/page/controls.js";
import { button } from "./notice.js";

/**
 * @typedef {import("./runner.js").Place} Place
 * @typedef {Extract<import("./runner.js").Message, {places: Place[]}>} Report
 */

/** The line numbers and the frame at the start of a line, or else its indentation. */
const GUTTER = /^ *(?:\d* [│·] )?/;

/** Such a line up to the words of its label, and those. */
const LABEL = /^( *· [ │╰╭─┤]*[│─┤] )([^│].*)$/;

/** A line that is too long goes on beside its gutter, and a label moves there whole. @param {string} text */
function drawnLine(text) {
  const [, start = text, label] = text.match(LABEL) ?? [];
  const style = `--gutter: ${text.match(GUTTER)?.[0].length}ch`;
  return element("span", { class: "line", style }, start, label ? element("span", {}, label) : "");
}

const drawn = (/** @type {string} */ text) =>
  element("pre", {}, ...text.trimEnd().split("\n").map(drawnLine));

export class Reports {
  /** @type {(import("./marks.js").Mark & {kind: Report["kind"]})[]} */
  #marks = [];
  /** The first of those that have the same words and places, and the list of the others.
   * @type {Map<string, {box: HTMLElement, text: string, others?: HTMLElement}>} */
  #firsts = new Map();
  #log;
  #sources;

  /** @param {HTMLElement} log @param {import("./results.js").Sources} sources */
  constructor(log, sources) {
    this.#log = log;
    this.#sources = sources;
  }

  /** An error that follows a clash is only its effect, so then the clash alone is marked. */
  get marks() {
    const clashes = this.#marks.filter(({ kind }) => kind === "explanation");
    return clashes.length > 0 ? clashes : this.#marks;
  }

  /** @param {Report} report */
  add({ kind, severity, message, text, values, places }) {
    const key = JSON.stringify([message, places.map(({ source, from }) => [source, from])]);
    const first = this.#firsts.get(key);
    if (first && kind === "explanation") {
      first.others ??= first.box.appendChild(element("details", {}, element("summary")));
      first.others.append(drawn(text === first.text && values ? values : text + values));
      first.others.children[0].textContent = `${first.others.children.length - 1} more like this`;
      return;
    }
    const inEditors = places.filter(({ source }) => this.#sources.has(source));
    const links = new Map(
      inEditors.map((place) => [`Go to ${place.source}, line ${place.from[0]}`, place]),
    );
    const box = element(
      "div",
      { class: `problem ${kind === "problem" ? severity : kind}` },
      drawn(text + values),
      ...[...links].map(([label, place]) => button(label, () => this.#sources.visit(place))),
    );
    this.#firsts.set(key, { box: this.#log.appendChild(box), text });
    const isUrgent = severity === "error" || kind === "explanation";
    this.#marks.push(...inEditors.map((place) => ({ kind, place, severity, message, isUrgent })));
  }
}
