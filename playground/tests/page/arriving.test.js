// What a first visit downloads, and how long it takes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { visit } from "../support.js";
import { CHROMIUM_ONLY, address, settled } from "./person.js";

const dist = new URL("../../dist/", import.meta.url);

test("a first visit is under 2.5 MB gzipped, and leaves the manual", CHROMIUM_ONLY, async (t) => {
  const page = await visit(t, address);
  await page.waitForFunction(() => document.querySelector(".answer"));
  const milliseconds = await page.evaluate(() => performance.now());
  await settled(page);
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  const files = ["index.html", ...fetched.map((url) => url.replace(address, ""))].filter(
    (file) => !file.startsWith("blob:"),
  );
  const sizes = files.map((file) => gzipSync(readFileSync(new URL(file, dist))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes, and the first answer after ${Math.round(milliseconds)} ms`);
  assert.ok(files.includes("puz.wasm") && !files.includes("manual.json"), files.join());
  assert.ok(bytes < 2_500_000, `${bytes} bytes`);
});
