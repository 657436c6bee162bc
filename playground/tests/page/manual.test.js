// The manual in the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  CHROMIUM_ONLY,
  address,
  answers,
  editor,
  entries,
  holds,
  open,
  press,
  settled,
  title,
  until,
  write,
} from "./person.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {import("../../page/manual.js").Section[]} */
const sections = JSON.parse(
  readFileSync(new URL("../../dist/manual.json", import.meta.url), "utf8"),
);

/** Gives the section that a search puts first. @param {Page} page @param {string} words */
async function lookUp(page, words) {
  await page.getByRole("searchbox").press("ControlOrMeta+a");
  await page.keyboard.type(words);
  await page.locator("#reading > ol").waitFor();
  await page.keyboard.press("Enter");
  return page.locator("#reading section:focus");
}

test("every link in the manual leads somewhere", CHROMIUM_ONLY, () => {
  const links = sections.flatMap(({ html }) =>
    [...html.matchAll(/href="([^"]*)"/g)].map((it) => it[1]),
  );
  const index = readFileSync(new URL("../../dist/examples/index.json", import.meta.url), "utf8");
  const known = [
    ...sections.map(({ id }) => `#manual=${id}`),
    ...JSON.parse(index).map((/** @type {{name: string}} */ { name }) => `#example=${name}`),
  ];
  assert.ok(links.length > 50);
  assert.deepEqual(
    links.filter((link) => !known.includes(link)),
    [],
  );
});

test("a sample that is searched for opens with a click, and replaces no work", async (t) => {
  const page = await open(t);
  await write(page, "Script", "# mine");
  await press(page, "Manual");
  await page.getByRole("heading", { name: "A first script" }).waitFor();
  await page.getByRole("button", { name: "Open in the editor" }).click();
  await until(async () => (await answers(page)).join(), "22,1");

  const gcd = await lookUp(page, "greatest common divisor");
  assert.match(await gcd.getByRole("heading").innerText(), /^gcd\(/);
  await gcd.getByRole("button").click();
  await page.locator(".result").waitFor();
  assert.deepEqual(await entries(page), ["your own", "from the manual"]);
  await write(page, "Script", "# tried out");
  await (await lookUp(page, "isqrt")).getByRole("button").click();
  await page.locator(".result", { hasText: /^9$/ }).waitFor();
  await page.evaluate(() => history.back());
  await holds(page, "Script", "# tried out");
  await page.selectOption("#menu", "fold");
  await holds(page, "Script", "# mine");
});

test(
  "each sample with an input gives the output that the manual shows",
  CHROMIUM_ONLY,
  async (t) => {
    const page = await open(t, {}, `${address}#manual=templates`);
    const figures = page.locator('figure:not([data-input=""])');
    await figures.first().waitFor();
    for (const figure of await figures.all()) {
      await figure.getByRole("button").click();
      await settled(page);
      const shown = await figure.locator("~ pre .language-output").first().innerText();
      const first = shown
        .trim()
        .split("\n")[0]
        .replace(/^part \w+: /, "");
      // A message is wrapped to fit the pane.
      const said = async () => (await page.locator("#log").innerText()).replace(/\n +│ /g, " ");
      await until(async () => (await said()).includes(first), true);
    }
  },
);

test("hover help links to the manual", async (t) => {
  const page = await open(t);
  await write(page, "Script", "factorial(5)");
  await editor(page, "Script").locator(".call").hover();
  await page.getByRole("link", { name: "In the manual" }).click();
  assert.equal(await page.locator("section:focus h3").innerText(), "factorial(n)");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").innerText(), "Manual");
});

test("on a phone the manual makes way for an example, and a search stays text", async (t) => {
  const page = await open(t, { viewport: { width: 390, height: 700 } });
  await press(page, "Manual");
  await page.getByRole("searchbox").pressSequentially("<img src=x>");
  await page.getByText("Nothing in the manual has “<img src=x>”.").waitFor();
  await page.getByRole("searchbox").clear();
  await page.getByRole("link", { name: "guard" }).click();
  await until(async () => (await title(page)).startsWith("guard"), true);
  await page.locator(".answer").first().waitFor();
});
