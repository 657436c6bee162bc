// The player's elements. Whatever a script wrote goes in as text, never as markup.

/** Each action's label, its keys, and the path of its button's icon if it has one. */
export const ACTIONS = {
  first: { label: "First frame", keys: ["Home", "g"], icon: "M3 3h2v10H3zM13 3v10L6 8z" },
  back: { label: "Step back", keys: ["ArrowLeft"], icon: "M10 2l1.5 1.5L7 8l4.5 4.5L10 14 4 8z" },
  play: { label: "Play", keys: [" "], icon: "M4 2l10 6-10 6z" },
  forward: {
    label: "Step forward",
    keys: ["ArrowRight"],
    icon: "M6 2L4.5 3.5 9 8l-4.5 4.5L6 14l6-6z",
  },
  last: { label: "Last frame", keys: ["End", "G"], icon: "M11 3h2v10h-2zM3 3v10l7-5z" },
  slower: { label: "Slower", keys: ["ArrowDown"], icon: "M8 4v8L2 8zM14 4v8L8 8z" },
  faster: { label: "Faster", keys: ["ArrowUp"], icon: "M2 4v8l6-4zM8 4v8l6-4z" },
  zoomOut: { label: "Zoom out", keys: ["-", "_"], icon: "M3 7h10v2H3z" },
  fit: {
    label: "Fit",
    keys: ["0"],
    icon: "M2 2h5v2H4v3H2zM14 14H9v-2h3V9h2zM14 2v5h-2V4H9V2zM2 14V9h2v3h3v2z",
  },
  zoomIn: { label: "Zoom in", keys: ["+", "="], icon: "M3 7h4V3h2v4h4v2H9v4H7V9H3z" },
  panUp: { label: "Pan up", keys: ["w", "k"], icon: "" },
  panLeft: { label: "Pan left", keys: ["a", "h"], icon: "" },
  panDown: { label: "Pan down", keys: ["s", "j"], icon: "" },
  panRight: { label: "Pan right", keys: ["d", "l"], icon: "" },
  next: { label: "Next picture", keys: ["n"], icon: "" },
  previous: { label: "Previous picture", keys: ["p"], icon: "" },
};

/** @typedef {keyof typeof ACTIONS} Action */

const PAUSE_ICON = "M3 2h4v12H3zM9 2h4v12H9z";
const LEGEND = [
  "space play",
  "← → step",
  "↑ ↓ speed",
  "g G ends",
  "+ − 0 zoom",
  "drag or w a s d pan",
  "n p other pictures",
]
  .map((keys) => keys.replaceAll(" ", "\u00a0"))
  .join(" · ");
const SVG = "http://www.w3.org/2000/svg";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {HTMLElement} button @param {string} label @param {string} outline */
function dress(button, label, outline) {
  if (button.title === label) return;
  const [icon, path] = [
    document.createElementNS(SVG, "svg"),
    document.createElementNS(SVG, "path"),
  ];
  icon.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", outline);
  icon.append(path);
  button.replaceChildren(icon);
  button.title = button.ariaLabel = label;
}

export class Controls {
  canvas = element("canvas", { role: "img" });
  slider = element("input", { type: "range", min: "0", "aria-label": "Frame" });
  #caption = element("p", { class: "puz-caption" });
  #notes = element("p", { class: "puz-notes", tabindex: "0" });
  /** The show that the notes have made room for. @type {import("./film.js").Show | null} */
  #noted = null;
  #key = element("p", { class: "puz-key" });
  #count = element("span", { class: "puz-count" });
  #pace = element("span", { class: "puz-pace" });
  #play;
  #tabs;

  /**
   * @param {string[]} titles
   * @param {(action: Action) => void} act
   * @param {(show: number) => void} choose
   */
  constructor(titles, act, choose) {
    const button = (/** @type {Action} */ action) => {
      const made = element("button", { type: "button", class: `puz-${action}` });
      dress(made, ACTIONS[action].label, ACTIONS[action].icon);
      made.addEventListener("click", (event) => this.#click(event, () => act(action)));
      return made;
    };
    const group = (/** @type {string} */ name, /** @type {Node[]} */ ...children) =>
      element("div", { class: `puz-group ${name}` }, ...children);
    this.#play = button("play");
    this.#tabs = titles.map((title, index) => {
      const tab = element("button", { type: "button" }, title);
      tab.addEventListener("click", (event) => this.#click(event, () => choose(index)));
      return tab;
    });
    this.root = element(
      "section",
      { class: "puz-player", tabindex: "0", "aria-label": "Pictures" },
      element("header", {}, element("nav", {}, ...this.#tabs), this.#caption),
      element("div", { class: "puz-screen" }, this.canvas, this.#key),
      this.#notes,
      element(
        "div",
        { class: "puz-controls" },
        group("puz-timeline", this.slider, this.#count),
        group(
          "puz-steps",
          button("first"),
          button("back"),
          this.#play,
          button("forward"),
          button("last"),
        ),
        group("puz-speed", button("slower"), this.#pace, button("faster")),
        group("puz-zoom", button("zoomOut"), button("fit"), button("zoomIn")),
      ),
      element("p", { class: "puz-legend" }, LEGEND),
    );
  }

  /**
   * @param {import("./film.js").Film} film
   * @param {{current: number, isPlaying: boolean, pace: number, isZoomed: boolean, key: string[][]}} state
   */
  update({ show, index, last, scene }, { current, isPlaying, pace, isZoomed, key }) {
    const caption = show.captions[index];
    this.#tabs.forEach((tab, number) => (tab.ariaPressed = String(number === current)));
    if (show !== this.#noted) this.#makeRoomForNotes(show);
    const [heading, notes] = this.#notes.hidden ? [caption, ""] : ["", caption];
    this.#caption.replaceChildren(heading, element("span", {}, `${scene.width} × ${scene.height}`));
    if (this.#notes.textContent !== notes) this.#notes.textContent = notes;
    this.#caption.ariaLive = this.#notes.ariaLive = isPlaying ? "off" : "polite";
    this.#key.replaceChildren(
      ...key.map(([letter, colour]) => element("span", { style: `--colour: ${colour}` }, letter)),
    );
    this.canvas.ariaLabel = `${show.title} ${caption}`;
    this.slider.max = String(last);
    this.slider.value = String(index);
    this.#count.textContent = `${index + 1} / ${last + 1}`;
    this.#count.style.minWidth = `${2 * String(last + 1).length + 3}ch`;
    this.#pace.textContent = `${pace < 10 ? pace.toFixed(1) : Math.round(pace)}/s`;
    dress(this.#play, isPlaying ? "Pause" : "Play", isPlaying ? PAUSE_ICON : ACTIONS.play.icon);
    this.root.classList.toggle("puz-still", last === 0);
    this.root.classList.toggle("puz-zoomed", isZoomed);
  }

  /** A pointer leaves no button in focus, which would take the next Space for itself. */
  #click(/** @type {MouseEvent} */ event, /** @type {() => void} */ act) {
    if (event.detail > 0) this.root.focus({ preventScroll: true });
    act();
  }

  /**
   * Captions of several lines stand under the picture, in a box whose height does not change.
   * @param {import("./film.js").Show} show
   */
  #makeRoomForNotes(show) {
    const lines = show.captions.reduce((most, it) => Math.max(most, it.split("\n").length), 1);
    this.#notes.hidden = lines === 1;
    this.#notes.style.setProperty("--lines", String(lines));
    this.#noted = show;
  }
}
