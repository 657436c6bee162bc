// A new input is never mixed with the old unnoticed, and old results never pass for new ones.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  answers,
  choose,
  editor,
  holds,
  keys,
  open,
  openFiles,
  paste,
  press,
  reload,
  run,
  settled,
  status,
  textIn,
  until,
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

test("a paste with no selection replaces the input, whatever its length or origin", async (t) => {
  const page = await open(t);
  const long = "1,2\n".repeat(5);
  await write(page, "Input", long);
  await keys(page, "ControlOrMeta+a ControlOrMeta+c ControlOrMeta+Home");
  await page.keyboard.type("9");
  await page.keyboard.press("ControlOrMeta+v");
  await holds(page, "Input", long);
  await paste(page, "3,4,3,1,2");
  await holds(page, "Input", "3,4,3,1,2");
  await page.getByText("The paste replaced the whole input.").waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  await holds(page, "Input", long);
});

test("a paste replaces a selection, and lines can be moved with Insert instead", async (t) => {
  const page = await open(t);
  await write(page, "Input", "a\nb\nc\n");
  await keys(
    page,
    "Shift+ArrowDown Shift+ArrowDown ControlOrMeta+x ControlOrMeta+End ControlOrMeta+v",
  );
  await press(page, "Insert instead");
  await holds(page, "Input", "c\na\nb\n");
  await keys(page, "ArrowUp Shift+End ControlOrMeta+v");
  await holds(page, "Input", "c\na\na\nb\n\n");
});

test("each part may have an input of its own, in a tab", async (t) => {
  const page = await open(t);
  await press(page, "New script");
  await write(page, "Script", "let n = input.int()\npart 1 = n\npart 2 = 2 * n\npart 3 = 3 * n");
  await press(page, "By part");
  await paste(page, "5", "Input of part 1");
  const results = async () => {
    await page.keyboard.press("ControlOrMeta+Enter");
    await settled(page);
    return answers(page);
  };
  assert.deepEqual(await results(), ["5"]);
  await page.getByText("Part 2 has no input yet").waitFor();
  await openFiles(page, { "day.2.txt": "ten", "day.txt": "5" });
  await holds(page, "Input of part 2", "ten");
  await press(page, "Part 1");
  await results();
  assert.equal(await page.locator("#input .cm-lintRange-error:visible").innerText(), "t");
  await write(page, "Input of part 2", "10");
  await reload(page);
  assert.deepEqual(await results(), ["5", "20", "15"]);

  await choose(page, "quest");
  const tabs = ["Part 1", "Part 2", "Part 3", "Any other part"].join();
  await until(async () => (await page.locator("#tabs button").allTextContents()).join(), tabs);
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
