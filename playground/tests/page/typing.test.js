// The script's editor: what is typed stays, and the help that comes with it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { project } from "../support.js";
import { editor, holds, keys, open, press, run, status, textIn, until, write } from "./person.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page @param {string} keys */
async function typeAfresh(page, keys) {
  await editor(page, "Script").press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.type(keys);
}

/** @param {Page} page @param {string} text */
const offer = (page, text) =>
  page
    .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) .cm-completionLabel")
    .getByText(text, { exact: true });

test("a script typed key by key is just what was typed, indented by its brackets", async (t) => {
  const page = await open(t);
  const script = [
    'let dots = {(x, y) for f"{x:int},{y:int}" in sheet}',
    'fn f(s) {\nr"\\d+" + """\n(\n"""\n}',
    "let n = su",
  ].join("\n");
  await typeAfresh(page, script);
  await offer(page, "sum").waitFor();
  await page.keyboard.press("Enter");
  await holds(page, "Script", `${script.replace('r"', '  r"')}\n`);
});

test("a text that is typed with its own indentation makes no staircase", async (t) => {
  const page = await open(t);
  const lines = '    {1\n     2}\n    """\n';
  await typeAfresh(page, `example {\ninput = """\n${lines}part 1 = 3 # {\n}`);
  await holds(page, "Script", `example {\n  input = """\n${lines}  part 1 = 3 # {\n}`);
});

test("Tab indents, and Esc and then Tab leaves", async (t) => {
  const page = await open(t);
  await typeAfresh(page, "1 +\n");
  await keys(page, "Tab Tab Shift+Tab 2 Space");
  await holds(page, "Script", "1 +\n  2 ");
  await keys(page, "Escape Tab");
  assert.equal(await page.locator(":focus").textContent(), "Open…");
  await write(page, "Input", "a");
  await keys(page, "Tab b");
  await holds(page, "Input", "a\tb");
});

test("a hole offers its kinds, the nearest first", async (t) => {
  const page = await open(t);
  for (const [typed, kind] of [
    ["wo", "word"],
    ["num", "number"],
    ["int", "int"],
  ]) {
    await typeAfresh(page, `f"{w:${typed}`);
    await offer(page, `${kind}s`).waitFor();
    await page.keyboard.press("Tab");
    await holds(page, "Script", `f"{w:${kind}`);
  }
});

test("after Format, typing goes on where it was", async (t) => {
  const page = await open(t);
  await write(page, "Script", "(1+2+3");
  await press(page, "Format");
  await page.getByText("Not formatted:").waitFor();
  await write(page, "Script", "let a=1;1+2+3");
  await keys(page, "ArrowLeft ArrowLeft");
  await press(page, "Format");
  await until(() => status(page), "Formatted.");
  await page.keyboard.type("4 ");
  assert.match(await textIn(page, "Script"), /1 \+ 24 +\+ 3/);
});

test("help on input is about the page", async (t) => {
  const page = await open(t);
  await write(page, "Script", "input");
  await editor(page, "Script")
    .getByText("input")
    .hover({ position: { x: 12, y: 8 } });
  assert.match(await page.locator(".cm-tooltip-hover").innerText(), /Input pane/);
});

test("completion offers the script's names and the library's, with their help", async (t) => {
  const page = await open(t);
  await typeAfresh(page, "# é😀\nlet widths = [1]\nwidt");
  await offer(page, "widths").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type(".permu");
  await offer(page, "permutations").waitFor();
  await page.keyboard.press("ArrowDown");
  await page.locator(".cm-completionInfo", { hasText: "permutations(" }).waitFor();
  await page.keyboard.press("Enter");
  await holds(page, "Script", "# é😀\nlet widths = [1]\nwidths.permutations");
});

test("hover shows the library's help, and the script's own comments as text", async (t) => {
  const page = await open(t);
  await write(page, "Script", "# Twice `n`, <b>😀</b> *\nfn double(n) = 2 * n\ngcd(double(2), 6)");
  const [calls, help] = [page.locator("#script .call"), page.locator(".cm-tooltip-hover")];
  await calls.getByText("double").last().hover();
  assert.equal(await help.locator("p").textContent(), "Twice n, <b>😀</b> *");
  assert.equal(await help.locator("pre").textContent(), "fn double(n)");
  await calls.getByText("gcd").hover();
  await help
    .getByText(/greatest common divisor/i)
    .first()
    .waitFor();
});

test("a mistake is marked without a run, and its fix can be taken", async (t) => {
  const page = await open(t);
  await write(page, "Script", 'let total = "😀"\npart 1 = "😀" + totl');
  assert.equal(await page.locator("#script .cm-lintRange-error").innerText(), "totl");
  await press(page, "Change to total");
  assert.equal(await textIn(page, "Script"), 'let total = "😀"\npart 1 = "😀" + total');
  await page.locator("#script .notice").waitFor({ state: "detached" });
});

test("Format lays the script out, can be undone, and leaves a broken one alone", async (t) => {
  const page = await open(t);
  const untidy = "let  a=[1,2]   # two\npart 1=a.sum( )";
  await write(page, "Script", untidy);
  await press(page, "Format");
  await holds(page, "Script", "let a = [1, 2]  # two\npart 1 = a.sum()\n");
  await editor(page, "Script").press("ControlOrMeta+z");
  await holds(page, "Script", untidy);

  await write(page, "Script", "let  a=[1,");
  await page.keyboard.press("Alt+Shift+F");
  await page.getByText("Not formatted:").waitFor();
  assert.equal(await textIn(page, "Script"), "let  a=[1,");
  assert.equal(await run(page, "6 * 7"), "42");
});

test("a form's word is coloured only in its form", async (t) => {
  const page = await open(t);
  // Capitals mark the words that are special only there.
  const marked = readFileSync(join(project, "editors/keywords.txt"), "utf8").trim();
  await write(page, "Script", `${marked.toLowerCase()}\n"😀" # last`);
  await editor(page, "Script")
    .locator(".comment", { hasText: /^# last$/ })
    .waitFor();
  const lines = await editor(page, "Script")
    .locator(".cm-line")
    .evaluateAll((lines) =>
      lines.map((line) => {
        const copy = /** @type {Element} */ (line.cloneNode(true));
        for (const word of copy.querySelectorAll(".keyword, .kind")) {
          const text = word.textContent;
          if (!/^(if|and|not|fn|for|in)$/.test(text)) word.textContent = text.toUpperCase();
        }
        return copy.textContent;
      }),
    );
  assert.equal(lines.slice(0, -1).join("\n"), marked);
});
