// The playground on a narrow screen.

import assert from "node:assert/strict";
import { test } from "node:test";

import { editor, open, press, settled, until, write } from "./person.js";

const PHONE = { viewport: { width: 390, height: 700 } };

/** Whether all of it is on the screen, with nothing on top. @param {import("playwright-core").Locator} thing */
const isInSight = (thing) =>
  thing.evaluate((element) => {
    const { left, top, bottom } = element.getBoundingClientRect();
    return [top + 1, bottom - 1].every((y) =>
      element.contains(document.elementFromPoint(left + 2, y)),
    );
  });

test("after Run the answers are in sight", async (t) => {
  const page = await open(t, PHONE);
  await write(page, "Script", "part 1 = 1\npart 2 = 2");
  await page.locator("#script .cm-scroller").evaluate((end) => end.scrollIntoView(false));
  await press(page, "Run");
  await settled(page);
  assert.ok(await isInSight(page.locator(".answer").first()));
  assert.ok(await isInSight(page.locator(".answer").last()));
});

test("an error fits the screen, and its buttons bring its lines into sight", async (t) => {
  const page = await open(t, PHONE);
  await write(page, "Input", `${"1,2\n".repeat(60)}3;4\n${"1,2\n".repeat(60)}`);
  const line = 'part 1 = sum(first * second for f"{first:int},{second:int}" in input.lines())';
  await write(page, "Script", `${"# a note\n".repeat(60)}${line}`);
  await press(page, "Run");
  await settled(page);
  const overflows = await page
    .locator("#log, .problem pre")
    .evaluateAll((all) => all.map((it) => it.scrollWidth - it.clientWidth));
  assert.deepEqual(overflows, [0, 0]);
  for (const name of ["script", "input"]) {
    await press(page, `Go to ${name}, line 61`);
    await until(() => isInSight(page.locator(`#${name} .cm-lintRange-error`).first()), true);
  }
});

test("buttons suit a finger, nothing is off the side, and Tab leaves the editors", async (t) => {
  const page = await open(t, { viewport: { width: 320, height: 600 } });
  await page.getByRole("button", { name: "Step forward" }).waitFor();
  const misfits = await page
    .locator("button:visible, select")
    .evaluateAll((all) =>
      all
        .filter((it) => it.getBoundingClientRect().height < 44)
        .map((it) => it.ariaLabel ?? it.textContent),
    );
  assert.deepEqual(misfits, []);
  const overflows = await page
    .locator("html, main")
    .evaluateAll((all) => all.map((it) => it.scrollWidth - it.clientWidth));
  assert.deepEqual(overflows, [0, 0]);
  await editor(page, "Script").press("Tab");
  assert.equal(await page.locator(":focus").textContent(), "Open…");
});
