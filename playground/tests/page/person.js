// The playground as `npm run build` leaves it and `npm run serve` serves it, and what one does there.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";

import { PATIENCE, isFirefox, project, visit } from "../support.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {"Script" | "Input" | `Input of part ${string}`} EditorName
 */

/** For a test that would show nothing new in Firefox, or needs what only Chromium can emulate. */
export const CHROMIUM_ONLY = { skip: isFirefox };

const server = spawn(process.execPath, [join(project, "playground/serve.js"), "0"]);
after(() => server.kill());
export const address = String(await once(server.stdout, "data")).match(/http\S+/)?.[0] ?? "";

/** @param {Page} page */
export const settled = (page) => page.locator("#results[aria-busy=false]").waitFor();

/**
 * @param {import("node:test").TestContext} t
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(t, options = {}, url = address) {
  const page = await visit(t, url, { reducedMotion: "reduce", ...options });
  await settled(page);
  return page;
}

/** @param {Page} page */
export async function anotherTab(page, url = address) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  await settled(tab);
  return tab;
}

/** @param {Page} page */
export async function reload(page) {
  await page.reload();
  await settled(page);
}

/** @param {Page} page @param {string} name */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @param {Page} page @param {string} name */
export async function choose(page, name) {
  await page.selectOption("#menu", name);
  await settled(page);
}

/** @param {Page} page @param {EditorName} name */
export const editor = (page, name) => page.getByRole("textbox", { name, exact: true });

/** Of a long text, only the lines in sight. @param {Page} page @param {EditorName} name */
export async function textIn(page, name) {
  const lines = editor(page, name).locator(".cm-line:not(:has(.cm-placeholder))");
  return (await lines.allTextContents()).join("\n");
}

/** Waits until it is so. @param {() => Promise<unknown>} look @param {string | boolean} expected */
export async function until(look, expected) {
  const end = Date.now() + PATIENCE;
  while ((await look()) !== expected && Date.now() < end) await setTimeout(50);
  assert.equal(await look(), expected);
}

/** @param {Page} page @param {EditorName} name @param {string} text */
export const holds = (page, name, text) => until(() => textIn(page, name), text);

/** Pastes where the cursor is, by way of the real clipboard. @param {Page} page @param {string} text */
export async function paste(page, text, name = /** @type {EditorName} */ ("Input")) {
  await page.evaluate((text) => {
    const copy = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", copy, { capture: true, once: true });
  }, text);
  await editor(page, name).press("ControlOrMeta+c");
  await page.keyboard.press("ControlOrMeta+v");
}

/** What was last copied. @param {Page} page */
export async function clipboard(page) {
  const field = await page.evaluateHandle(() =>
    document.body.appendChild(document.createElement("textarea")),
  );
  await field.press("ControlOrMeta+v");
  return field.evaluate((field) => (field.remove(), field.value));
}

/** Replaces all of an editor's text. @param {Page} page @param {EditorName} name @param {string} text */
export async function write(page, name, text) {
  await editor(page, name).press("ControlOrMeta+a");
  await paste(page, text, name);
}

/** Gives what the page then says. @param {Page} page @param {string} script */
export async function run(page, script, keys = "ControlOrMeta+Enter") {
  await write(page, "Script", script);
  await page.keyboard.press(keys);
  await settled(page);
  return page.locator("#log").innerText();
}

/** @param {Page} page */
export const answers = (page) => page.locator(".answer pre").allTextContents();

/** @param {Page} page */
export const status = (page) => page.locator("#status").innerText();

/** @param {Page} page */
export const entries = (page, group = "Yours") =>
  page.locator(`optgroup[label=${group}] option`).allTextContents();

/** The title of the script that is open. @param {Page} page */
export const title = (page) => page.locator("#menu option:checked").innerText();

/** @param {Page} page @param {Record<string, string | Buffer>} files */
export const openFiles = (page, files) =>
  page.locator("#picker").setInputFiles(
    Object.entries(files).map(([name, it]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(it),
    })),
  );

/** Presses each in turn. @param {Page} page @param {string} keys */
export async function keys(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}
