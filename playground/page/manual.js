// The manual: its chapters, its search, and the links and samples in it.

import { element } from "../../src/picture/page/controls.js";
import { download } from "./downloads.js";
import { byId, messageOf } from "./page.js";
import { search } from "./search.js";

/**
 * @typedef {object} Section From one heading to the next. `playground/manual.js` makes them.
 * @property {string} id That of its chapter, and after a slash its own.
 * @property {string} chapter
 * @property {string} title
 * @property {string} html From the project's own docs.
 * @property {string} text
 * @property {boolean} isOfCommand Whether it is about the puz command, and so of less use here.
 *
 * @typedef {object} Openers
 * @property {(sample: {script: string, input: string}) => void} sample
 * @property {(name: string) => void} example
 */

/** A link to a section, to an entry of the reference by its form, or to an example. */
const LINK = /^#(manual|entry|example)=(.*)$/;

/** @param {string} form */
export const linkToEntry = (form) => `#entry=${encodeURIComponent(form)}`;

export class Manual {
  /** @type {Promise<Section[]> | null} */
  #sections = null;
  /** How often something else has been put on show. */
  #turns = 0;
  #pane = byId("manual");
  #reading = byId("reading");
  #chapters = /** @type {HTMLSelectElement} */ (byId("chapters"));
  #search = /** @type {HTMLInputElement} */ (byId("search"));
  #assistant;
  #openers;

  /** @param {import("./assistant.js").Assistant} assistant @param {Openers} openers */
  constructor(assistant, openers) {
    this.#assistant = assistant;
    this.#openers = openers;
    this.#chapters.addEventListener("change", () => this.#goTo(this.#chapters.value, false));
    this.#search.addEventListener("input", () => this.#find(this.#search.value));
    this.#search.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.#reading.querySelector("li")?.querySelector("a")?.click();
    });
    this.#pane.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
    addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target);
      const sample = target.closest?.("#reading button")?.closest("figure");
      if (sample) this.#openSample(sample);
      const hash = target.closest?.("a")?.hash ?? "";
      if (!event.ctrlKey && !event.metaKey && this.follow(hash)) event.preventDefault();
    });
  }

  async toggle() {
    if (!this.#pane.hidden) return this.close();
    this.#setOpen(true);
    if (!this.#reading.querySelector("section, ol")) await this.#goTo("", false);
    this.#search.focus();
  }

  close() {
    this.#setOpen(false);
    byId("read").focus();
  }

  /** Gives whether the end of an address is a link of the manual's. @param {string} hash */
  follow(hash) {
    const [isLink, kind, code] = hash.match(LINK) ?? [];
    const target = new URLSearchParams(`to=${code}`).get("to") ?? "";
    if (kind === "example") {
      this.#makeWay();
      this.#openers.example(target);
    } else if (isLink) {
      this.#setOpen(true);
      if (kind === "manual") this.#goTo(target);
      else this.#lookUp(target);
    }
    return Boolean(isLink);
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#pane.hidden = !isOpen;
    byId("read").ariaExpanded = String(isOpen);
  }

  /** Closes, if the screen has no room for the editors beside it. */
  #makeWay() {
    if (!this.#pane.hidden && getComputedStyle(this.#pane).position === "absolute") this.close();
  }

  /** @param {HTMLElement} figure */
  #openSample(figure) {
    this.#makeWay();
    const script = figure.querySelector("code")?.textContent ?? "";
    this.#openers.sample({ script: `${script}\n`, input: figure.dataset.input ?? "" });
  }

  /** `null` if they cannot be had, or if something else has been asked for meanwhile. */
  async #load() {
    const turn = ++this.#turns;
    if (!this.#sections) this.#reading.replaceChildren(element("p", {}, "Loading…"));
    try {
      /** @type {Section[]} */
      const sections = await (this.#sections ??= download("manual.json").then((it) => it.json()));
      if (this.#chapters.length === 0) {
        const firsts = sections.filter(({ id }) => !id.includes("/"));
        this.#chapters.append(...firsts.map(({ id, title }) => new Option(title, id)));
      }
      return turn === this.#turns ? sections : null;
    } catch (error) {
      this.#sections = null;
      this.#reading.replaceChildren(
        element("p", {}, `Cannot load the manual: ${messageOf(error)}.`),
      );
      return null;
    }
  }

  /** @param {string} wanted */
  async #goTo(wanted, takesFocus = true) {
    const sections = await this.#load();
    if (!sections) return;
    const { id, chapter } = sections.find(({ id }) => id === wanted) ?? sections[0];
    const shown = sections.filter((section) => section.chapter === chapter);
    const parts = shown.map(({ html }) =>
      Object.assign(element("section", { tabindex: "-1" }), { innerHTML: html }),
    );
    this.#reading.replaceChildren(...parts);
    this.#chapters.value = shown[0].id;
    const target = parts[shown.findIndex((section) => section.id === id)];
    this.#reading.scrollTop = target.offsetTop;
    if (takesFocus) target.focus({ preventScroll: true });
    this.#reading.querySelectorAll(".language-puz").forEach((code) => this.#colour(code));
  }

  /** A function has a section of its own, and a keyword is searched for. @param {string} form */
  async #lookUp(form) {
    const section = (await this.#load())?.find(({ title }) => title === form);
    if (section) return this.#goTo(section.id);
    this.#search.value = form;
    this.#search.focus();
    return this.#find(form);
  }

  /** @param {string} query */
  async #find(query) {
    if (query.trim() === "") return this.#goTo(this.#chapters.value, false);
    const sections = await this.#load();
    if (!sections) return;
    const items = search(sections, query).map(({ section: { id, chapter, title }, excerpt }) =>
      element(
        "li",
        {},
        element("a", { href: `#manual=${id}` }, title),
        element("span", {}, chapter),
        element("p", {}, excerpt),
      ),
    );
    const nothing = element("p", { role: "status" }, `Nothing in the manual has “${query}”.`);
    this.#reading.replaceChildren(items.length > 0 ? element("ol", {}, ...items) : nothing);
    this.#reading.scrollTop = 0;
  }

  /** @param {Element} code */
  async #colour(code) {
    const text = code.textContent;
    let done = 0;
    const pieces = ((await this.#assistant.ask("colours", text)) ?? []).flatMap(
      ({ range: [from, to], kind }) => [
        text.slice(done, from),
        element("span", { class: kind }, text.slice(from, (done = to))),
      ],
    );
    code.replaceChildren(...pieces, text.slice(done));
  }
}
