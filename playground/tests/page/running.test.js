// The playground runs scripts, and shows what they give.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  CHROMIUM_ONLY,
  answers,
  choose,
  editor,
  open,
  paste,
  press,
  run,
  settled,
  status,
  until,
  write,
} from "./person.js";
import { blueCells, captionIs, lettering, project } from "../support.js";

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
  await paste(page, text);
  await page.locator(".answer", { hasText: "BLUEHARP" }).waitFor();
  for (const crease of creases) {
    await captionIs(page, `fold along ${crease}`);
    await page.getByRole("button", { name: "Step forward" }).click();
  }
  await captionIs(page, "after 12 folds");
  assert.deepEqual(await blueCells(page, 6), lettering("BLUEHARP"));
});

test("every example is on the menu, and gives its golden output", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  const goldens = readdirSync(join(project, "examples")).filter((file) => file.endsWith(".out"));
  assert.ok(goldens.length > 3);
  const logic = await page.locator('optgroup[label="Logic puzzles"] option').allTextContents();
  assert.ok(logic.some((entry) => entry.startsWith("queens: Queens")));
  for (const golden of goldens) {
    const name = golden.replace(".out", "");
    assert.equal(
      await page.locator(`option[value=${name}]`).count(),
      1,
      `${name} is not listed in examples/README.md`,
    );
    await choose(page, name);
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

test("offline, Stop ends an endless loop, even one that prints, and the next run works", async (t) => {
  const page = await open(t);
  await page.context().setOffline(true);
  await write(page, "Script", 'part 1 = 1\nwhile true { print("more") }');
  await press(page, "Run");
  await page.getByText("no more printed lines").waitFor();
  await press(page, "Stop");
  assert.equal(await status(page), "Stopped");
  assert.deepEqual(await answers(page), ["1"]);
  assert.equal(await run(page, "6 * 7"), "42");

  await choose(page, "maze");
  assert.equal(await status(page), "Cannot load maze: the server cannot be reached.");
  assert.equal(await page.locator("#menu").inputValue(), "fold");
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

test("Test compares each example's answers", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  const script =
    'part 1 = input.int() * 2\nexample { input = "2"; part 1 = 4 }\nexample { input = "3"; part 1 = 7 }';
  assert.match(await run(page, script, "ControlOrMeta+Shift+Enter"), /expected 7, got 6/);
  assert.match(await status(page), /^1 passed, 1 failed/);
});

test("whatever a script prints stays text", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  const said = await run(
    page,
    'let m = "<img src=x>"\nprint(m)\npart "<img src=x>" = m\nshow "<img src=x>" = m\nfail(m)',
  );
  assert.ok(said.split("<img src=x>").length > 4);
  assert.equal(await page.locator("#results img").count(), 0);
});

const DEPTH = "fn depth(n) = if n == 0 { 0 } else { 1 + depth(n - 1) }";

test("recursion goes as deep as a flood fill of a large grid", async (t) => {
  const page = await open(t);
  assert.equal(await run(page, `${DEPTH}\ndepth(50_000)`), "50000");
  assert.equal(await run(page, `memo ${DEPTH}\ndepth(50_000)`), "50000");
  const fill = `var seen = {(0, 0)}
    fn fill(p) = 1 + p.neighbors().sum(q => {
      if q.x not in 0..140 or q.y not in 0..140 or q in seen { return 0 }
      seen.add(q)
      fill(q)
    })
    fill((0, 0))`;
  assert.equal(await run(page, fill), String(140 * 140));
  assert.equal(await run(page, "(0..50_000).reduce([], (a, _) => [a]).str().len()"), "100002");
});

test(
  "a browser with one stack says at the call that the limit is its own",
  CHROMIUM_ONLY,
  async (t) => {
    const page = await open(t);
    await page.route("**/worker.js", async (route) => {
      const code = await (await route.fetch()).text();
      await route.fulfill({ body: `delete WebAssembly.promising;${code}` });
    });
    await page.reload();
    await settled(page);
    for (const lead of ["", "memo "]) {
      assert.match(await run(page, `${lead}${DEPTH}\ndepth(50_000)`), /the limit is the browser's/);
      assert.equal(await page.locator("#script .cm-lintRange-error").innerText(), "depth(n - 1)");
      assert.equal(await run(page, `${lead}${DEPTH}\ndepth(300)`), "300");
    }
  },
);

test("each limit gives a clear message, and the next run works", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  for (const [script, message] of /** @type {const} */ ([
    ["fn f(n) = 1 + f(n + 1)\nf(0)", /(limit of 200,000|browser's stack)[^]*script:1:/],
    [
      "fn f(n) = [n].map(k => f(k + 1)).sum()\nf(0)",
      /(limit of 200,000|browser's stack)[^]*script:1:/,
    ],
    ["var xs = []\nwhile true { xs.push([0] * 1_000_000) }", /more memory/],
    ['read("data.txt")', /the playground has no files/],
    ['use "helpers.puz"', /the playground has no files/],
  ])) {
    assert.match(await run(page, script), message);
  }
  assert.equal(await run(page, `${DEPTH}\ndepth(900)`), "900");
});

test("Explain marks the constraints of a solve that cannot hold together", async (t) => {
  const page = await open(t);
  const explain = page.getByRole("button", { name: "Explain" });
  assert.equal(await explain.count(), 0, "this example has no solve");
  await run(page, "part 1 = solve any a, b: 1..=9 {\n  a > b\n  a + b > 2\n  b > a\n}");
  assert.deepEqual(await answers(page), ["none"]);
  await explain.click();
  await settled(page);
  assert.match(await page.locator("#log").innerText(), /these 2 constraints cannot hold together/);
  const marked = await page.locator("#script .cm-lintRange-warning").allTextContents();
  assert.deepEqual(marked, ["a > b", "b > a"]);

  await write(page, "Script", "part 1 = [solve a: 1..=9 { a > n } for n in 9..99].len()");
  await explain.click();
  await settled(page);
  assert.equal(await page.locator(".explanation").count(), 1);
  assert.deepEqual(await answers(page), ["90"]);

  await write(page, "Script", "part 1 = solve a: 1..=9 { a > 8 }");
  await explain.click();
  await settled(page);
  assert.match(await status(page), /^Every solve has a solution/);

  await write(page, "Script", '# to solve this\n"solve it"');
  await explain.waitFor({ state: "detached" });
});

test("like explanations are folded, and each names its arguments", async (t) => {
  const page = await open(t);
  await choose(page, "claw");
  await press(page, "Explain");
  await settled(page);
  await page.getByText("19 more like this").click();
  const values = (await page.locator(".explanation").innerText()).match(/where a = .*prize = .*/g);
  assert.equal(new Set(values).size, 20);
});

test("steps play, with their reasons marked in the script", async (t) => {
  const page = await open(t);
  await run(page, "solve steps a, b, c: 1..=3 {\n  a == 1\n  distinct([a, b, c])\n  b > c\n}");
  const marked = async () => (await page.locator("#script .reason").allTextContents()).join("");
  await until(marked, "a == 1");
  await press(page, "Step forward");
  await until(marked, "distinct([a, b, c])b > c");
  await editor(page, "Script").press("Space");
  await until(marked, "");
});

test("a part that fails leaves the pictures", async (t) => {
  const page = await open(t);
  await paste(page, "0,0\n4,1\n\nfold along x=2");
  await page.locator(".problem.error").waitFor();
  await captionIs(page, "fold along x=2");
});

test("a fraction has its decimals beside it, but an answer does not", async (t) => {
  const page = await open(t);
  await run(page, "part 1 = 1/3\n9.33 + 4.35");
  assert.deepEqual(
    [await answers(page), await page.locator(".result").innerText()],
    [["1/3"], "342/25 = 13.68"],
  );
});

test("Test with no example says so, and fails nothing", async (t) => {
  const page = await open(t);
  assert.match(await run(page, "part 1 = 1", "ControlOrMeta+Shift+Enter"), /has no example/);
  assert.match(await status(page), /^There was nothing to test/);
});

test("a picture of millions of cells takes no more drawing than its pixels", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    const fill = prototype.fillRect;
    let count = 0;
    prototype.fillRect = function (...box) {
      if (++count % 10_000 === 0) document.title = String(count);
      fill.apply(this, box);
    };
  });
  await run(page, 'show "n" = filled(2500, 2500, "x")');
  await captionIs(page, "2500 × 2500");
  const count = Number(await page.title());
  assert.ok(count > 0 && count < 1_000_000, `${count} rectangles`);
  assert.equal(await run(page, "6 * 7"), "42");
});

test("a zoom never leaves a frame smaller than fitted, and Space plays after a click", async (t) => {
  const page = await open(t);
  await press(page, "Zoom in");
  await press(page, "Last frame");
  await captionIs(page, "after 12 folds");
  const [code] = (await answers(page)).slice(1);
  assert.deepEqual(await blueCells(page, 6), lettering(code));
  assert.equal(await page.locator(".puz-zoomed").count(), 0);
  await press(page, "First frame");
  await press(page, "Step forward");
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Pause" }).waitFor();
});

test("different letters have different colours, and a key", async (t) => {
  const page = await open(t);
  await choose(page, "warehouse");
  await captionIs(page, "before");
  const key = page.locator(".puz-key span");
  assert.deepEqual(await key.allTextContents(), ["[", "]", "@"]);
  const strong = await page
    .locator("canvas")
    .evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const pixels =
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      const strongest = new Set();
      for (let at = 0; at < pixels.length; at += 4) {
        const colour = [pixels[at], pixels[at + 1], pixels[at + 2]];
        if (Math.max(...colour) - Math.min(...colour) > 120)
          strongest.add(colour.indexOf(Math.max(...colour)));
      }
      return strongest.size;
    });
  assert.equal(strong, 3, "a red, a green and a blue");
});

test("a graph is drawn, and the player's keys are shown and work", async (t) => {
  const page = await open(t, { viewport: { width: 1000, height: 700 } });
  await run(page, 'show "Ring" = {n: [(n + 1) % 5] for n in 0..5}\nshow "Other" = grid([[1]])');
  await page.waitForFunction(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
    // The colour of a node.
    return pixels?.some((red, at) => red === 0xc9 && pixels[at + 1] === 0xdc && at % 4 === 0);
  });
  await page.getByText("n p other pictures").waitFor();
  await page.locator("canvas").click();
  await page.keyboard.press("n");
  await page.getByRole("button", { name: "Other", pressed: true }).waitFor();
});
