// The page that `puz show --html` writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { blueCells, captionIs, lettering, project, visit } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const folder = mkdtempSync(join(tmpdir(), "puz-"));
after(() => rmSync(folder, { recursive: true }));

/** Gives the address of the page for a script. @param {string} script */
function pageOf(script) {
  const page = join(mkdtempSync(join(folder, "page-")), "page.html");
  const show = ["run", "--quiet", "--", "show", script, "--html", page];
  execFileSync("cargo", show, { cwd: project, stdio: "ignore" });
  return pathToFileURL(page).href;
}

/** @param {string} code */
function pageOfCode(code) {
  writeFileSync(join(folder, "script.puz"), code);
  return pageOf(join(folder, "script.puz"));
}

/** What the canvas holds once it has been drawn. @param {Page} page */
const pixels = (page) =>
  page.locator("canvas").evaluate(async (/** @type {HTMLCanvasElement} */ canvas) => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
  });

const [fold, guard] = ["fold", "guard"].map((name) => pageOf(`examples/${name}.puz`));
const code = readFileSync(join(project, "examples/fold.out"), "utf8").trim().slice(-8);
const STILL = /** @type {const} */ ({ reducedMotion: "reduce" });

test("the fold is stepped to its end, where the letters stand", async (t) => {
  const page = await visit(t, fold, STILL);
  const input = readFileSync(join(project, "examples/fold.txt"), "utf8");
  for (const crease of input.match(/fold along .*/g) ?? []) {
    await captionIs(page, crease);
    await page.keyboard.press("ArrowRight");
  }
  await captionIs(page, "after 12 folds");
  assert.deepEqual(await blueCells(page, 6), lettering(code));
});

test("it is as readable on a dark phone, with nothing off the screen", async (t) => {
  const viewport = { width: 320, height: 600 };
  const page = await visit(t, fold, { viewport, deviceScaleFactor: 3, colorScheme: "dark" });
  await page.getByRole("button", { name: "The code appears" }).click();
  await page.getByRole("button", { name: "Last frame" }).click();
  await captionIs(page, "after 12 folds");
  assert.deepEqual(await blueCells(page, 6), lettering(code));
  const { scrollWidth, scrollHeight } = await page.evaluate(() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    return { scrollWidth, scrollHeight };
  });
  assert.deepEqual({ width: scrollWidth, height: scrollHeight }, viewport);
});

test("the sheet is seen to fold over between two frames", async (t) => {
  const page = await visit(t, fold);
  await page.keyboard.press("Home");
  for (let halvings = 0; halvings < 2; halvings++) await page.keyboard.press("ArrowDown");
  const seen = new Set([await pixels(page)]);
  await page.keyboard.press("ArrowRight");
  while ((await page.getByRole("slider").inputValue()) === "0") seen.add(await pixels(page));
  assert.ok(seen.size > 3, `only ${seen.size} different images`);
});

test("a frame looks the same however it was reached", async (t) => {
  const page = await visit(t, guard, STILL);
  const slider = page.getByRole("slider");
  for (const zooms of [0, 3]) {
    for (let zoom = 0; zoom < zooms; zoom++) await page.keyboard.press("+");
    await page.keyboard.press("a");
    await slider.fill("2000");
    const fromBefore = await pixels(page);
    await page.keyboard.press("End");
    assert.notEqual(await pixels(page), fromBefore);
    await slider.fill("2000");
    assert.ok((await pixels(page)) === fromBefore);
  }
});

test("it plays to its end, and zooming is undone by fitting", async (t) => {
  const page = await visit(t, guard);
  for (let doublings = 0; doublings < 6; doublings++) await page.keyboard.press("ArrowUp");
  await captionIs(page, "cells visited");
  await page.getByRole("button", { name: "Play" }).waitFor();
  const whole = await pixels(page);
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await pixels(page)) !== whole);
  await page.keyboard.press("0");
  assert.ok((await pixels(page)) === whole);
});

test("points far from the origin keep their places", async (t) => {
  const far = pageOfCode('show "Far" = {(0, 0), (1, 1), (2, 0)}.shift((10 ** 15 - 2, -10 ** 15))');
  const page = await visit(t, far);
  await pixels(page);
  assert.deepEqual(await blueCells(page, 2), ["#.#", ".#."]);
});

test("each board of a list has its own lines", async (t) => {
  const boards = pageOfCode(`
    let paths = [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (1, 1)]]
    show "Lines" = paths.map(path => filled(2, 2, ".").draw(lines: path.windows(2)))`);
  const page = await visit(t, boards, STILL);
  // At this grain a line is one row or one column thick.
  const corners = async () => {
    await pixels(page);
    const rows = await blueCells(page, 10);
    return [rows[0], rows[9]].map((row) => row[0] + row[9]);
  };
  assert.deepEqual(await corners(), ["#.", "##"]);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await corners(), ["##", ".#"]);
});

test("titles and cells stay text", async (t) => {
  const markup = "</title></script><!--<img src=x><b>&amp;";
  const page = await visit(t, pageOfCode(`show "${markup}" = grid([["${markup}"]])`));
  assert.equal(await page.locator("nav button").textContent(), markup);
  assert.equal(await page.title(), markup);
  assert.equal(await page.locator("img, b").count(), 0);
});
