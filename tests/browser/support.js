// Headless Chromium, and reading a player's canvas as a person would.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const project = fileURLToPath(new URL("../..", import.meta.url));

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("put chromium on PATH, or set CHROMIUM");
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
after(() => browser.close());

/**
 * Opens a page for one test, which fails if the page throws or asks for anything outside `url`.
 * @param {import("node:test").TestContext} test
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(test, url, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    const isOwn = request.url().startsWith(url.split("#")[0]) && request.method() === "GET";
    if (!isOwn) faults.push(`a request for ${request.url()}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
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
