// Plays shows in an element: the clock, and what the buttons, keys and pointer do.

import { clamp } from "./camera.js";
import { ACTIONS, Controls } from "./controls.js";
import { Film } from "./film.js";
import { Screen } from "./screen.js";

/** @typedef {import("./controls.js").Action} Action */

const SLOWEST = 0.1;
const FASTEST = 1e6;
const ZOOM_STEP = 1.6;
/** In CSS pixels. */
const PAN_STEP = 80;
/** The share of a frame's time for which a sheet lies still before it folds. */
const REST = 0.25;
/** The most that one drawing moves the clock on, in seconds, as after a tab was hidden. */
const LONGEST_TICK = 0.25;

const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Player {
  #current = 0;
  #isPlaying = false;
  /** Whether a single step is still folding. */
  #isStepping = false;
  /** The part of this frame's time that has gone by. */
  #phase = 0;
  #pace = 1;
  /** When the clock was last read, or `null` if it stands still. @type {number | null} */
  #clock = null;
  #request = 0;
  #closing = new AbortController();
  #resizes = new ResizeObserver(() => this.#resize());
  /** The show and the frame that were last drawn. */
  #drawn = "";
  #onFrame;
  #shows;
  #controls;
  #film;
  #screen;

  /**
   * @param {import("./film.js").Show[]} shows At least one.
   * @param {(show: number, frame: number) => void} onFrame Hears of each new frame that is drawn.
   */
  constructor(shows, onFrame = () => {}) {
    this.#onFrame = onFrame;
    this.#shows = shows;
    const titles = shows.map((show) => show.title);
    this.#controls = new Controls(
      titles,
      (action) => this.#act(action),
      (show) => this.#choose(show),
    );
    this.root = this.#controls.root;
    this.#film = new Film(shows[0]);
    this.#screen = new Screen(this.#controls.canvas, this.#film);
    this.#listen();
    this.#begin();
  }

  close() {
    cancelAnimationFrame(this.#request);
    this.#resizes.disconnect();
    this.#closing.abort();
    this.root.remove();
  }

  /** Takes a key pressed in the player, or anywhere on a page that holds nothing else. @param {KeyboardEvent} event */
  press(event) {
    const action = Object.entries(ACTIONS).find(([, { keys }]) => keys.includes(event.key))?.[0];
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (action && !pressesButton && !isTaken) {
      event.preventDefault();
      this.#act(/** @type {Action} */ (action));
    }
  }

  #listen() {
    const { canvas, slider } = this.#controls;
    const zoomAt = (/** @type {MouseEvent} */ event, /** @type {number} */ factor) => {
      event.preventDefault();
      this.#screen.zoom(
        factor,
        event.offsetX - canvas.clientWidth / 2,
        event.offsetY - canvas.clientHeight / 2,
      );
      this.#refresh();
    };
    this.#resizes.observe(canvas);
    this.root.addEventListener("keydown", (event) => this.press(event));
    slider.addEventListener("input", () => this.#go(slider.valueAsNumber));
    canvas.addEventListener("dblclick", (event) => zoomAt(event, ZOOM_STEP ** 2));
    canvas.addEventListener("wheel", (event) => {
      // Until the player is clicked, the wheel scrolls the page.
      if (event.ctrlKey || this.root.contains(document.activeElement)) {
        zoomAt(event, ZOOM_STEP ** clamp(-event.deltaY / 100, -1, 1));
      }
    });
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId) && event.isPrimary) {
        this.#screen.pan(-event.movementX, -event.movementY);
        this.#refresh();
      }
    });
    const { signal } = this.#closing;
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#refresh(), {
      signal,
    });
    addEventListener("resize", () => this.#resize(), { signal });
  }

  #resize() {
    const { canvas } = this.#controls;
    const { width, height } = canvas.getBoundingClientRect();
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.#draw();
  }

  /** @param {number} show */
  #choose(show) {
    this.#current = (show + this.#shows.length) % this.#shows.length;
    this.#film = new Film(this.#shows[this.#current]);
    this.#screen = new Screen(this.#controls.canvas, this.#film);
    this.#begin();
  }

  #begin() {
    this.#pace = this.#film.show.pace;
    this.#go(0);
    this.#isPlaying = this.#film.last > 0 && wantsMotion();
    this.#refresh();
  }

  /** Stops at that frame. @param {number} index */
  #go(index) {
    this.#film.seek(index);
    this.#isPlaying = this.#isStepping = false;
    this.#phase = 0;
    this.#refresh();
  }

  #stepForward() {
    // A step taken during a fold ends that fold first.
    this.#go(this.#film.index + Number(this.#isStepping));
    if (this.#film.scene.crease && wantsMotion()) {
      this.#isStepping = true;
      this.#phase = REST;
    } else {
      this.#go(this.#film.index + 1);
    }
  }

  #playOrPause() {
    const { index, last } = this.#film;
    if (index === last) this.#go(0);
    this.#isPlaying = !this.#isPlaying && last > 0;
    this.#isStepping = false;
  }

  /** @param {Action} action */
  #act(action) {
    const [film, screen] = [this.#film, this.#screen];
    const speedUp = (/** @type {number} */ factor) =>
      (this.#pace = clamp(this.#pace * factor, SLOWEST, FASTEST));
    const effects = {
      first: () => this.#go(0),
      back: () => this.#go(film.index - Number(this.#folded === 0)),
      play: () => this.#playOrPause(),
      forward: () => this.#stepForward(),
      last: () => this.#go(film.last),
      slower: () => speedUp(0.5),
      faster: () => speedUp(2),
      zoomOut: () => screen.zoom(1 / ZOOM_STEP),
      fit: () => screen.fit(),
      zoomIn: () => screen.zoom(ZOOM_STEP),
      panUp: () => screen.pan(0, -PAN_STEP),
      panLeft: () => screen.pan(-PAN_STEP, 0),
      panDown: () => screen.pan(0, PAN_STEP),
      panRight: () => screen.pan(PAN_STEP, 0),
      next: () => this.#choose(this.#current + 1),
      previous: () => this.#choose(this.#current - 1),
    };
    effects[action]();
    this.#refresh();
  }

  /** How far the fold after this frame has got, from 0 to 1. */
  get #folded() {
    return this.#film.scene.crease && wantsMotion()
      ? Math.max(0, (this.#phase - REST) / (1 - REST))
      : 0;
  }

  #refresh() {
    this.#request ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** @param {number} now In milliseconds. */
  #tick(now) {
    this.#request = 0;
    if (this.#isPlaying || this.#isStepping) {
      const due =
        this.#phase + Math.min((now - (this.#clock ?? now)) / 1000, LONGEST_TICK) * this.#pace;
      this.#phase = due % 1;
      if (due >= 1) this.#film.seek(this.#film.index + (this.#isStepping ? 1 : Math.floor(due)));
      if (due >= 1 && (this.#isStepping || this.#film.index === this.#film.last))
        this.#go(this.#film.index);
      this.#refresh();
    }
    this.#clock = this.#isPlaying || this.#isStepping ? now : null;
    this.#draw();
  }

  #draw() {
    const { isZoomed, key } = this.#screen;
    this.#screen.draw(this.#folded);
    this.#controls.update(this.#film, {
      current: this.#current,
      isPlaying: this.#isPlaying,
      pace: this.#pace,
      isZoomed,
      key,
    });
    const drawn = [this.#current, this.#film.index].join();
    if (drawn !== this.#drawn) this.#onFrame(this.#current, this.#film.index);
    this.#drawn = drawn;
  }
}
