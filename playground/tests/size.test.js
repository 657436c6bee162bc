// What a first visit to the playground downloads.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

const dist = new URL("../dist/", import.meta.url);

test("the page, its WebAssembly and the first example are under 2.5 MB gzipped", (t) => {
  const files = [
    ...readdirSync(dist).filter((file) => file !== "examples"),
    ...["index.json", "fold.puz", "fold.txt"].map((file) => `examples/${file}`),
  ];
  const sizes = files.map((file) => gzipSync(readFileSync(new URL(file, dist))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(files.includes("puz.wasm") && bytes < 2_500_000, `${bytes} bytes`);
});
