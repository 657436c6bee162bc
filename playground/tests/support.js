// A headless browser, and reading a player's canvas as a person would.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const project = fileURLToPath(new URL("../..", import.meta.url));

export const isFirefox = process.env.PUZ_BROWSER === "firefox";

/** On a loaded machine anything may be slow. In milliseconds. */
export const PATIENCE = 120_000;

/** @param {string} setting @param {string[]} names */
function findBrowser(setting, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  return process.env[setting] ?? found ?? assert.fail(`put ${names[0]} on PATH, or set ${setting}`);
}

// This channel drives an ordinary Firefox. After 1.64, Playwright needs a newer one than Debian's.
const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
      firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
    })
  : chromium.launch({
      executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    }));
after(() => browser.close());
// On an exit Playwright kills the browser. On this signal it would only ask it to close.
process.once("SIGTERM", () => process.exit(1));

/**
 * Opens a page for one test, which fails if any tab throws or asks for anything outside `url`.
 * @param {import("node:test").TestContext} test
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(test, url, options = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (fault) => {
    const { message } = fault.error();
    // That is what Firefox logs when a busy worker is ended.
    if (!(isFirefox && message === "undefined")) faults.push(message);
  });
  context.on("request", (request) => {
    const isOwn = [url.split("#")[0], "blob:", "data:"].some((it) => request.url().startsWith(it));
    if (!isOwn || request.method() !== "GET") faults.push(`a request for ${request.url()}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** @param {Page} page @param {string} text */
export const captionIs = (page, text) => page.locator(".puz-caption", { hasText: text }).waitFor();

/**
 * The canvas as rows of `#` and `.`: the box around all that is blue, cut into square cells.
 * @param {Page} page @param {number} rows
 */
export function blueCells(page, rows) {
  return page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas, rows) => {
    const { width, height } = canvas;
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
    const isBlue = (/** @type {number} */ at) => pixels[4 * at + 2] - pixels[4 * at] > 120;
    let [left, right, top, bottom] = [width, 0, height, 0];
    for (let at = 0; at < width * height; at++) {
      const [x, y] = [at % width, Math.floor(at / width)];
      if (isBlue(at))
        [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), y];
    }
    const side = Math.round((bottom - top + 1) / rows);
    const middles = (/** @type {number} */ from, /** @type {number} */ to) =>
      Array.from({ length: Math.round((to - from + 1) / side) }, (_, n) =>
        Math.floor(from + (n + 0.5) * side),
      );
    return middles(top, bottom).map((y) =>
      middles(left, right)
        .map((x) => (isBlue(y * width + x) ? "#" : "."))
        .join(""),
    );
  }, rows);
}

/** The rows that spell these letters, each four cells wide. @param {string} letters */
export function lettering(letters) {
  const font = readFileSync(join(project, "src/engine/ocr/font6.txt"), "utf8").trim().split("\n\n");
  const glyphs = new Map(
    font.map((glyph) => glyph.split("\n")).map(([name, ...rows]) => [name, rows]),
  );
  return [0, 1, 2, 3, 4, 5].map((y) =>
    [...letters].map((letter) => glyphs.get(letter)?.[y]).join("."),
  );
}
