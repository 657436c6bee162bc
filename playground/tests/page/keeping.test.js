// No work is lost: storage, tabs, files and links.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  CHROMIUM_ONLY,
  address,
  anotherTab,
  choose,
  clipboard,
  editor,
  entries,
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
  title,
  until,
  write,
} from "./person.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page @param {string} script */
async function share(page, script) {
  await write(page, "Script", script);
  await press(page, "Share");
  await page.getByText("Link copied").waitFor();
  return clipboard(page);
}

test("edits survive a reload and a visit to another example, and go only when reset", async (t) => {
  const page = await open(t);
  await write(page, "Input", "my input");
  await run(page, "input.upper()");
  await reload(page);
  assert.equal(await page.locator("#log").innerText(), "", "an edited script waits to be run");
  await choose(page, "guard");
  await choose(page, "fold");
  assert.equal(await editor(page, "Script").innerText(), "input.upper()");
  assert.equal(await editor(page, "Input").innerText(), "my input");

  page.once("dialog", (question) => question.accept());
  await press(page, "Reset");
  await page.locator(".answer").nth(1).waitFor();
  assert.match(await editor(page, "Script").innerText(), /dots\.fold/);
});

test("two tabs with one script build on each other's edits", async (t) => {
  const first = await open(t);
  await write(first, "Script", "# start");
  const second = await anotherTab(first);
  await editor(second, "Script").press("ControlOrMeta+End");
  await second.keyboard.type(" second");
  await holds(first, "Script", "# start second");
  await first.bringToFront();
  await editor(first, "Script").press("ControlOrMeta+End");
  await first.keyboard.type(" first");
  await holds(second, "Script", "# start second first");
  await reload(second);
  assert.equal(await textIn(second, "Script"), "# start second first");
});

test("an edit that a sleeping tab never heard of is set aside", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  await write(page, "Script", "# mine");
  // A tab gets no event for what it stores itself.
  await page.evaluate(() => localStorage.setItem("puz:/:fold:script", "# theirs"));
  await page.keyboard.type("!");
  await page.getByText("Another tab's version is on the menu").waitFor();
  assert.equal(await textIn(page, "Script"), "# mine!");
  await choose(page, "fold from another tab");
  assert.equal(await textIn(page, "Script"), "# theirs");
});

test("an opened script joins the menu, and replaces nothing", async (t) => {
  const page = await open(t);
  await choose(page, "your own");
  await write(page, "Script", "# mine");
  await write(page, "Input", "1 2");
  for (const script of ["# from a file", "# from a newer file"]) {
    await openFiles(page, { "day.puz": script });
    await holds(page, "Script", script);
    assert.equal(await textIn(page, "Input"), "1 2");
  }
  await reload(page);
  const kept = {
    "your own": "# mine",
    "day.puz": "# from a file",
    "day.puz (2)": "# from a newer file",
  };
  for (const [name, script] of Object.entries(kept)) {
    await choose(page, name);
    assert.equal(await textIn(page, "Script"), script);
  }
});

test("a dropped file becomes the input", CHROMIUM_ONLY, async (t) => {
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

test("an input too large to store leaves the one before it stored", async (t) => {
  const page = await open(t);
  await choose(page, "your own");
  await write(page, "Input", "small");
  await openFiles(page, { "large.txt": `${"1".repeat(999)}\n`.repeat(12_000) });
  await page.getByText("no room for your latest changes").waitFor();
  assert.equal(await run(page, "input.lines().len()"), "12000");
  assert.equal(await textIn(await anotherTab(page), "Input"), "small");
});

test("a share link holds the script but not the input, and runs only when asked", async (t) => {
  const page = await open(t);
  const script = 'print("ran é😀", input.len())';
  await write(page, "Input", "private");
  const link = await share(page, script);
  const bytes = Buffer.from(script);
  assert.equal(link, `${address}#bytes=${bytes.length}&script=${bytes.toString("base64url")}`);

  const friend = await open(t, {}, link);
  assert.equal(await textIn(friend, "Script"), script);
  assert.equal(await friend.locator("#log").innerText(), "");
  await press(friend, "Run");
  await friend.locator("#log").getByText("ran é😀 0").waitFor();
});

test("a link that is cut short anywhere is refused", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  await choose(page, "your own");
  const link = await share(page, "part 1 = [1, 2, 3].sum() + 1000");
  for (let end = link.indexOf("#") + 2; end < link.length; end++) {
    const said = await page.evaluate(
      async (cut) => {
        const status = /** @type {HTMLElement} */ (document.getElementById("status"));
        status.textContent = "";
        location.href = cut;
        while (!/link/.test(status.textContent)) await new Promise((wake) => setTimeout(wake));
        return status.textContent;
      },
      link.slice(0, end),
    );
    assert.match(said, /This link is damaged/, link.slice(0, end));
  }
  assert.deepEqual(await entries(page), ["your own"]);
});

test("a link in another tab leaves this one alone, and its entry can be removed", async (t) => {
  const page = await open(t);
  const links = [await share(page, "# one"), await share(page, "# two")];
  await choose(page, "claw");
  const other = await anotherTab(page, links[0]);
  await other.evaluate((link) => void (location.href = link), links[1]);
  await holds(other, "Script", "# two");
  await reload(page);
  assert.equal(await page.locator("#menu").inputValue(), "claw");

  await choose(other, "shared 1");
  await press(other, "Remove");
  await reload(other);
  assert.deepEqual(await entries(other), ["your own", "shared 2"]);
  await choose(other, "shared 2");
  assert.equal(await textIn(other, "Script"), "# two");
});

test("Back leaves a script that came from a link", async (t) => {
  const page = await open(t);
  const link = await share(page, "# linked");
  await choose(page, "claw");
  await page.evaluate((link) => void (location.href = link), link);
  await holds(page, "Script", "# linked");
  await page.evaluate(() => history.back());
  await until(() => page.locator("#menu").inputValue(), "claw");
  await page.evaluate(() => history.forward());
  await holds(page, "Script", "# linked");
});

test("a paste while a script loads does not go to the one before", async (t) => {
  const page = await open(t);
  await choose(page, "your own");
  await write(page, "Input", "mine");
  await editor(page, "Input").press("ControlOrMeta+a");
  await paste(page, "mine too");
  await page.evaluate(() => {
    const quick = fetch;
    const gate = new Promise((open) => addEventListener("arrive", open));
    window.fetch = (path) => gate.then(() => quick(path));
  });
  await page.selectOption("#menu", "gears");
  const { x = 0, y = 0 } = (await page.locator("#input").boundingBox()) ?? {};
  await page.mouse.click(x + 200, y + 10);
  await keys(page, "ControlOrMeta+v x ControlOrMeta+Enter");
  await openFiles(page, { "new.txt": "3 teeth, mark 1 past the top" });
  await page.evaluate(() => dispatchEvent(new Event("arrive")));
  await holds(page, "Input", "3 teeth, mark 1 past the top");
  assert.equal(await page.locator("#menu").inputValue(), "gears");
  await choose(page, "your own");
  assert.equal(await textIn(page, "Input"), "mine too");
});

test("the cursor stays with its text when another tab edits before it", async (t) => {
  const first = await open(t);
  await write(first, "Script", "1 + 2 + 3");
  await keys(first, "ArrowLeft ArrowLeft ArrowLeft ArrowLeft");
  const second = await anotherTab(first);
  await editor(second, "Script").press("ControlOrMeta+Home");
  await second.keyboard.type("# sum\n100 + ");
  await holds(first, "Script", "# sum\n100 + 1 + 2 + 3");
  await first.bringToFront();
  await first.keyboard.type("4");
  await holds(first, "Script", "# sum\n100 + 1 + 24 + 3");
});

test("a file that is opened again makes no second entry, and a refusal does not linger", async (t) => {
  const page = await open(t);
  await write(page, "Input", "1 2");
  for (let times = 0; times < 3; times++) {
    await choose(page, "fold");
    await openFiles(page, { "day.puz": "# a day" });
    await until(() => title(page), "day.puz");
  }
  assert.deepEqual(await entries(page), ["your own", "day.puz"]);
  await openFiles(page, { "photo.png": Buffer.from([0x89, 0xff]) });
  await page.getByText("photo.png is not text").waitFor();
  await openFiles(page, { "day.txt": "3 4" });
  await until(() => status(page), "Press Run.");
});

// The page of each release made its storage and its link, as these texts were typed into it.
for (const [release, saying] of Object.entries({
  db48116: /older link/,
  "9e98827": /from a link/,
})) {
  const released = JSON.parse(readFileSync(new URL(`${release}.json`, import.meta.url), "utf8"));

  test(`what release ${release} stored and shared opens whole`, async (t) => {
    const page = await open(t);
    await page.evaluate((storage) => {
      localStorage.clear();
      sessionStorage.clear();
      for (const [key, value] of Object.entries(storage)) localStorage.setItem(key, value);
    }, released.storage);
    await reload(page);
    assert.equal(await page.locator("#menu").inputValue(), "guard");
    for (const [name, { script, input }] of Object.entries(released.typed)) {
      await choose(page, name);
      assert.deepEqual(
        [await textIn(page, "Script"), await textIn(page, "Input")],
        [script, input],
      );
    }

    const friend = await open(t, {}, address + released.link);
    assert.equal(await textIn(friend, "Script"), released.typed["your own"].script);
    assert.match(await status(friend), saying);
    await press(friend, "Run");
    await settled(friend);
    assert.match(await friend.locator("#log").innerText(), /é😀 \?\?\? ~~~ 42/);
  });
}
