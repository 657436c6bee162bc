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

test("buttons suit a finger, and nothing is off the side", async (t) => {
  const page = await open(t, { viewport: { width: 320, height: 600 } });
  await page.getByRole("button", { name: "Step forward" }).waitFor();
  const misfits = await page
    .locator("button:visible, select:visible")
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
});

test("held sideways, the whole player is in sight", async (t) => {
  const page = await open(t, { viewport: { width: 740, height: 340 } });
  await page.locator("#stage").evaluate((stage) => stage.scrollIntoView());
  for (const piece of ["nav", "canvas", ".puz-steps", ".puz-zoom"]) {
    assert.ok(await isInSight(page.locator(`#stage ${piece}`)), piece);
  }
});

test("an offer's description leaves the other offers in sight", async (t) => {
  const page = await open(t, PHONE);
  await write(page, "Script", "[1].");
  await editor(page, "Script").pressSequentially("so");
  await page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").waitFor();
  await page.keyboard.press("ArrowDown");
  await page.locator(".cm-completionInfo").waitFor();
  const boxes = [".cm-completionInfo", ".cm-tooltip-autocomplete ul"].map((it) =>
    page.locator(it).boundingBox(),
  );
  const [info, list] = await Promise.all(boxes);
  assert.ok(
    info && list && (info.y >= list.y + list.height - 1 || info.y + info.height <= list.y + 1),
  );
});

test("only a clash is marked, and its labels keep out of the gutter", async (t) => {
  const page = await open(t, PHONE);
  await write(page, "Input", "55.\n...\n...");
  await write(
    page,
    "Script",
    `let given = input.grid()
part 1 = (solve cell[given]: 1..=9 {
  for p in given.points(is_digit) { cell[p] == given[p].int() }
  for line in cell.rows() { distinct(line) }
}).cell`,
  );
  await press(page, "Explain");
  await settled(page);
  await page.locator("#script").scrollIntoViewIfNeeded();
  await page.locator("#script .cm-lintRange-warning").first().waitFor();
  assert.equal(await page.locator("#script .cm-lintRange-error").count(), 0);
  const starts = await page
    .locator(".explanation .line", { hasText: "line = " })
    .evaluate((line) => {
      const range = document.createRange();
      range.selectNodeContents(line);
      return [...range.getClientRects()].map(({ left, top }) => ({ left, top }));
    });
  const wrapped = starts.filter(({ top }) => top > starts[0].top);
  assert.ok(wrapped.length > 0 && wrapped.every(({ left }) => left > starts[0].left + 20));
});
