// Scripts of one's own: New, Rename, Duplicate, Remove and Download.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  anotherTab,
  choose,
  entries,
  holds,
  keys,
  open,
  press,
  reload,
  settled,
  status,
  textIn,
  title,
  until,
  write,
} from "./person.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page @param {string} script */
async function start(page, script) {
  await press(page, "New script");
  await settled(page);
  await keys(page, "ControlOrMeta+a");
  await page.keyboard.type(script);
  await holds(page, "Script", script);
}

/** @param {Page} page @param {string} name */
async function rename(page, name) {
  page.once("dialog", (question) => question.accept(name));
  await press(page, "Rename");
}

test("new scripts keep their own work, under any name", async (t) => {
  const page = await open(t);
  assert.match(await title(page), /^fold/);
  await start(page, "# one");
  await write(page, "Input", "1");
  const name = '<img src=x>:"__proto__"';
  await rename(page, name);
  await start(page, "# two");
  await rename(page, "fold");
  assert.equal(await status(page), "The menu already has a “fold”.");
  await reload(page);
  assert.deepEqual(await entries(page), ["your own", name, "new script (2)"]);
  await page.selectOption("#menu", { label: name });
  await holds(page, "Script", "# one");
  await press(page, "Remove");
  await page.locator("#notices").getByText(name).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("a duplicate has the script and every input, and leaves the original", async (t) => {
  const page = await open(t);
  await choose(page, "quest");
  await write(page, "Input of part 3", "1 5 2");
  await press(page, "Duplicate");
  await until(() => title(page), "quest copy");
  await press(page, "Run");
  await settled(page);
  assert.equal(await page.locator(".answer pre").last().innerText(), "1");
  await write(page, "Script", "# changed");
  await choose(page, "quest");
  assert.match(await textIn(page, "Script"), /^# A quest/);
});

test("a removed script can be had back, until it is deleted for good", async (t) => {
  const page = await open(t);
  await start(page, "# mine");
  await write(page, "Input", "my input");
  await press(page, "Remove");
  await until(() => title(page), "your own");
  await page.keyboard.press("Enter");
  await holds(page, "Script", "# mine");

  const other = await anotherTab(page);
  await page.bringToFront();
  await press(page, "Remove");
  await other.getByText("“new script” has been removed.").waitFor();
  assert.equal(await textIn(other, "Script"), "# mine");
  await reload(page);
  assert.deepEqual(
    [await entries(page), await entries(page, "Removed")],
    [["your own"], ["new script"]],
  );
  await choose(page, "new script");
  assert.equal(await textIn(page, "Input"), "my input");

  page.once("dialog", (question) => question.accept());
  await press(page, "Delete for good");
  await other.getByText("Another tab has deleted “new script”").waitFor();
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes("my input"));
});

test("Download saves the script under its name", async (t) => {
  const page = await open(t);
  await start(page, "# é");
  await rename(page, "day 1");
  // Playwright cannot take a download from an ordinary Firefox, so the link is read instead.
  await page.evaluate(() => {
    const make = URL.createObjectURL;
    URL.createObjectURL = (/** @type {Blob} */ blob) => {
      blob.text().then((text) => (document.body.dataset.text = text));
      return make(blob);
    };
    HTMLAnchorElement.prototype.click = function () {
      document.body.dataset.name = this.download;
    };
  });
  await press(page, "Download");
  await page.locator('body[data-name="day 1.puz"][data-text="# é"]').waitFor();
});
