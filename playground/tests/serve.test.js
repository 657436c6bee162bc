// `npm run serve`, which the playground's tests start and stop too.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const script = fileURLToPath(new URL("../serve.js", import.meta.url));

test("a busy server that is ended leaves nothing behind", async (t) => {
  const server = spawn(process.execPath, [script, "0"]);
  t.after(() => server.stderr.destroy());
  const address = String(await once(server.stdout, "data")).match(/http\S+/)?.[0] ?? "";
  assert.ok((await fetch(address, { method: "HEAD" })).ok);

  // Long enough to leave one of esbuild's pings unanswered.
  server.kill("SIGSTOP");
  await setTimeout(1500);
  server.kill("SIGTERM");
  server.kill("SIGCONT");

  // The pipes close once every process that holds them has gone.
  await once(server, "close", { signal: AbortSignal.timeout(30_000) });
  await assert.rejects(fetch(address));
});
