// The playground, as `npm run build` leaves it and `npm run serve` serves it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { blueCells, captionIs, lettering, project, visit } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const server = spawn(process.execPath, [join(project, "playground/serve.js"), "0"]);
after(() => server.kill());
const address = String(await once(server.stdout, "data")).match(/http\S+/)?.[0] ?? "";

/** @param {Page} page */
const settled = (page) => page.locator("#results[aria-busy=false]").waitFor({ timeout: 120_000 });

/** @param {import("node:test").TestContext} t @param {import("playwright-core").BrowserContextOptions} options */
async function open(t, options = {}, url = address) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await visit(t, url, { permissions, reducedMotion: "reduce", ...options });
  await settled(page);
  return page;
}

/** @param {Page} page @param {"Script" | "Input"} name */
const editor = (page, name) => page.getByRole("textbox", { name });

/** @param {Page} page @param {"Script" | "Input"} name @param {string} text */
async function write(page, name, text) {
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Gives what the page then says. @param {Page} page @param {string} script */
async function run(page, script, keys = "ControlOrMeta+Enter") {
  await write(page, "Script", script);
  await page.keyboard.press(keys);
  await settled(page);
  return page.locator("#log").innerText();
}

/** @param {Page} page @param {string} name */
async function choose(page, name) {
  await page.selectOption("#menu", name);
  await settled(page);
}

/** @param {Page} page */
const answers = (page) => page.locator(".answer pre").allTextContents();

/** A sheet that folds down to these letters, and its creases in order. @param {string} letters */
function sheetOf(letters) {
  const creases = "x=655 y=447 x=327 y=223 x=163 y=111 x=81 y=55 x=40 y=27 y=13 y=6".split(" ");
  let seed = 1;
  const flips = () => (seed = (seed * 48271) % 2147483647) % 2 === 0;
  const dots = lettering(letters).flatMap((row, y) =>
    [...row.matchAll(/#/g)].flatMap(({ index: x }) => Array.from({ length: 9 }, () => ({ x, y }))),
  );
  for (const [axis, at] of creases.map((crease) => crease.split("=")).reverse()) {
    for (const dot of dots.filter(flips)) {
      if (axis === "x") dot.x = 2 * Number(at) - dot.x;
      else dot.y = 2 * Number(at) - dot.y;
    }
  }
  const lines = [
    ...dots.map(({ x, y }) => `${x},${y}`),
    "",
    ...creases.map((crease) => `fold along ${crease}`),
  ];
  return { creases, text: lines.join("\n") };
}

test("a pasted input is folded crease by crease until its letters stand there", async (t) => {
  const page = await open(t);
  const { creases, text } = sheetOf("BLUEHARP");
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await editor(page, "Input").press("ControlOrMeta+v");
  await page.locator(".answer", { hasText: "BLUEHARP" }).waitFor();
  for (const crease of creases) {
    await captionIs(page, `fold along ${crease}`);
    await page.getByRole("button", { name: "Step forward" }).click();
  }
  await captionIs(page, "after 12 folds");
  assert.deepEqual(await blueCells(page, 6), lettering("BLUEHARP"));
});

test("every example gives its golden output", async (t) => {
  const page = await open(t);
  const goldens = readdirSync(join(project, "examples")).filter((file) => file.endsWith(".out"));
  assert.ok(goldens.length > 3);
  for (const golden of goldens) {
    await choose(page, golden.replace(".out", ""));
    const lines = await page.locator("#log > *").evaluateAll((entries) =>
      entries.map((entry) => {
        if (entry.className !== "answer") return entry.textContent;
        const [part, answer] = [...entry.children].map((child) => child.textContent ?? "");
        return `${part}:${answer.includes("\n") ? "\n" : " "}${answer}`;
      }),
    );
    assert.equal(
      `${lines.join("\n")}\n`,
      readFileSync(join(project, "examples", golden), "utf8"),
      golden,
    );
  }
});

test("Stop ends an endless loop, even one that prints, and the next run works", async (t) => {
  const page = await open(t);
  await write(page, "Script", 'part 1 = 1\nwhile true { print("more") }');
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByText("no more printed lines").waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  assert.equal(await page.locator("#status").textContent(), "Stopped");
  assert.deepEqual(await answers(page), ["1"]);
  assert.equal(await run(page, "6 * 7"), "42");
});

test("an error is marked on its line of the input and of the script", async (t) => {
  const page = await open(t);
  await write(page, "Input", "\n\n😀 1\n😀 two\n😀 3");
  const said = await run(page, '# sums\npart 1 = sum(n for f"😀 {n:int}" in input.lines())');
  assert.match(said, /does not fit the template/);
  const markedLine = (/** @type {string} */ id) =>
    page
      .locator(`#${id} .cm-line`)
      .evaluateAll(
        (lines) => 1 + lines.findIndex((line) => line.querySelector(".cm-lintRange-error")),
      );
  assert.deepEqual([await markedLine("input"), await markedLine("script")], [4, 2]);
  assert.match((await page.locator("#input .cm-lintRange-error").textContent()) ?? "", /^t/);
});

test("the browser's limits give a clear message, and the next run works", async (t) => {
  const page = await open(t);
  for (const [script, message] of /** @type {const} */ ([
    ["fn f(n) = 1 + f(n + 1)\nf(0)", /limit of 2,000|nested deeper/],
    ["fn f(n) = [n].map(k => f(k + 1)).sum()\nf(0)", /limit of 2,000|nested deeper/],
    ["(0..1_000_000).reduce([], (a, _) => [a]).str().len()", /nested deeper/],
    ["var xs = []\nwhile true { xs.push([0] * 1_000_000) }", /more memory/],
    ['read("data.txt")', /the playground has no files/],
    ['use "helpers.puz"', /the playground has no files/],
  ])) {
    assert.match(await run(page, script), message);
    assert.equal(await run(page, "fn f(n) = if n == 0 { 0 } else { 1 + f(n - 1) }\nf(900)"), "900");
  }
});

test("Test compares each example's answers", async (t) => {
  const page = await open(t);
  const script =
    'part 1 = input.int() * 2\nexample { input = "2"; part 1 = 4 }\nexample { input = "3"; part 1 = 7 }';
  assert.match(await run(page, script, "ControlOrMeta+Shift+Enter"), /expected 7, got 6/);
  assert.match(await page.locator("#status").innerText(), /^1 passed, 1 failed/);
});

test("edits survive a reload and a visit to another example, and go only when reset", async (t) => {
  const page = await open(t);
  await write(page, "Input", "my input");
  await run(page, "input.upper()");
  await page.reload();
  await settled(page);
  assert.equal(await page.locator("#log").innerText(), "", "an edited script waits to be run");
  await choose(page, "guard");
  await choose(page, "fold");
  assert.equal(await editor(page, "Script").innerText(), "input.upper()");
  assert.equal(await editor(page, "Input").innerText(), "my input");

  page.once("dialog", (question) => question.accept());
  await page.getByRole("button", { name: "Reset" }).click();
  await page.locator(".answer").nth(1).waitFor();
  assert.match(await editor(page, "Script").innerText(), /dots\.fold/);
});

test("a share link holds the script but not the input, and runs only when asked", async (t) => {
  const page = await open(t);
  const script = 'print("ran é😀", input.len())';
  await write(page, "Input", "private");
  await write(page, "Script", script);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByText("Link copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(Buffer.from(link.split("#script=")[1], "base64url").toString(), script);

  const friend = await open(t, {}, link);
  assert.equal(await editor(friend, "Script").innerText(), script);
  assert.equal(await friend.locator("#log").innerText(), "");
  await friend.getByRole("button", { name: "Run" }).click();
  await friend.locator("#log").getByText("ran é😀 0").waitFor();

  const unlucky = await open(t, {}, `${address}#script=%%%`);
  await unlucky.getByText("This link is damaged").waitFor();
});

test("a dropped file becomes the input", async (t) => {
  const page = await open(t);
  await run(page, "input.lines()");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "input.txt"));
      return transfer;
    },
    [...Buffer.from("\ufeffa\r\nb\r\n", "utf16le")],
  );
  await editor(page, "Input").dispatchEvent("drop", { dataTransfer });
  await editor(page, "Input").getByText("b", { exact: true }).waitFor();
  assert.equal(await run(page, "input.lines()"), '["a", "b"]');
});

test("whatever a script prints stays text", async (t) => {
  const page = await open(t);
  const said = await run(
    page,
    'let m = "<img src=x>"\nprint(m)\npart "<img src=x>" = m\nshow "<img src=x>" = m\nfail(m)',
  );
  assert.ok(said.split("<img src=x>").length > 4);
  assert.equal(await page.locator("#results img").count(), 0);
});

test("on a phone nothing is off the side, and Tab leaves the editors", async (t) => {
  const page = await open(t, { viewport: { width: 320, height: 600 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await editor(page, "Script").press("Tab");
  assert.equal(await page.locator(":focus").textContent(), "Open…");
});

test("the page and its WebAssembly are under 1.5 MB gzipped", (t) => {
  const dist = join(project, "playground/dist");
  const files = readdirSync(dist).filter((file) => file !== "examples");
  const bytes = files.reduce(
    (sum, file) => sum + gzipSync(readFileSync(join(dist, file))).length,
    0,
  );
  t.diagnostic(`${bytes} bytes`);
  assert.ok(files.includes("puz.wasm") && bytes < 1_500_000);
});
