// A new input is never mixed with the old unnoticed, and old results never pass for new ones.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  answers,
  choose,
  editor,
  holds,
  open,
  paste,
  press,
  run,
  settled,
  status,
  textIn,
  write,
} from "./person.js";

/** A claw machine that takes so many presses of B, which cost one each. @param {number} presses */
const machine = (presses) =>
  `Button A: X+7, Y+1\nButton B: X+1, Y+3\nPrize: X=${presses}, Y=${3 * presses}`;

test("each pasted input replaces the one before", async (t) => {
  const page = await open(t);
  await choose(page, "claw");
  for (const presses of [20, 30]) {
    await paste(page, machine(presses));
    await holds(page, "Input", machine(presses));
    await settled(page);
    assert.equal((await answers(page))[0], String(presses));
  }
  await press(page, "Insert instead");
  assert.equal(await textIn(page, "Input"), machine(30) + machine(20));
  await page.getByText("out of date: the input changed").waitFor();
});

test("a piece goes in at the cursor, and the page says so", async (t) => {
  const page = await open(t);
  await choose(page, "claw");
  const [start] = (await textIn(page, "Input")).split("\n");
  await paste(page, "12");
  await page.getByText("The paste went into the input that was there.").waitFor();
  assert.equal((await textIn(page, "Input")).split("\n")[0], `12${start}`);
  await press(page, "Replace instead");
  assert.equal(await textIn(page, "Input"), "12");
  await paste(page, "345");
  await holds(page, "Input", "345");
});

test("lines that are cut from the input can be pasted back elsewhere", async (t) => {
  const page = await open(t);
  await write(page, "Input", "a\nb\nc\n");
  for (const key of [
    "Shift+ArrowDown",
    "Shift+ArrowDown",
    "ControlOrMeta+x",
    "ControlOrMeta+End",
    "ControlOrMeta+v",
  ]) {
    await page.keyboard.press(key);
  }
  await holds(page, "Input", "c\na\nb\n");
});

test("results are marked as out of date for as long as they are", async (t) => {
  const page = await open(t);
  const outdated = page.locator("#outdated");
  await write(page, "Input", "1\n2");
  await run(page, "part 1 = input.ints().sum()");
  assert.ok(await outdated.isHidden());

  await paste(page, "3\n4");
  assert.equal(await outdated.innerText(), "out of date: the input changed");
  assert.equal(await status(page), "Press Run for new results.");
  await press(page, "Run");
  await settled(page);
  assert.deepEqual(await answers(page), ["7"]);
  assert.ok(await outdated.isHidden());

  await editor(page, "Script").press("0");
  await page.getByText("out of date: the script changed").waitFor();
  await page.keyboard.press("Backspace");
  await outdated.waitFor({ state: "hidden" });
  assert.match(await status(page), /^Done/);

  await write(page, "Script", "part 1 = 1\nwhile true {}");
  await press(page, "Run");
  await page.locator(".answer").waitFor();
  await editor(page, "Script").press("#");
  await press(page, "Stop");
  assert.ok(await outdated.isVisible(), "an edit during a run counts too");
});
