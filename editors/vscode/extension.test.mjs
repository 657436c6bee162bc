// Runs the extension and the real `puz`, which must be on the PATH, with stand-ins for
// VS Code and its language client.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import test from "node:test";
import { setImmediate } from "node:timers/promises";
import { compileFunction } from "node:vm";
import { transform } from "esbuild";

const manifest = JSON.parse(await readFile("package.json", "utf8"));
const source = await readFile("extension.ts", "utf8");
const { code } = await transform(source, { loader: "ts", format: "cjs" });

/** @typedef {{ command: string, options: { cwd: string } }} Server */

/** @param {{ path: string, isTrusted?: boolean, folder?: string }} settings */
async function activate(settings) {
  /** @type {Set<{ server: Server }>} */
  const running = new Set();
  /** @type {{ text: string, buttons: string[], press: (button: string) => void }[]} */
  const errors = [];
  /** @type {Map<string, (...args: string[]) => unknown>} */
  const commands = new Map();
  /** @type {string[]} */
  const log = [];

  class LanguageClient {
    constructor(/** @type {string} */ _name, /** @type {Server} */ server) {
      this.server = server;
    }
    start = async () => running.add(this);
    stop = async () => running.delete(this);
    isRunning = () => running.has(this);
  }
  const vscode = {
    commands: {
      registerCommand: commands.set.bind(commands),
      executeCommand: (/** @type {string} */ name, /** @type {string[]} */ ...args) =>
        commands.get(name)?.(...args),
    },
    window: {
      createOutputChannel: () => ({ appendLine: log.push.bind(log) }),
      showErrorMessage: (/** @type {string} */ text, /** @type {string[]} */ ...buttons) =>
        new Promise((press) => errors.push({ text, buttons, press })),
    },
    workspace: {
      isTrusted: settings.isTrusted ?? true,
      workspaceFolders: [{ uri: { scheme: "file", fsPath: tmpdir() } }],
      getConfiguration: () => ({ get: () => settings.path }),
      onDidChangeConfiguration: () => ({}),
    },
  };
  /** @type {Record<string, unknown>} */
  const standIns = { vscode, "vscode-languageclient/node": { LanguageClient } };
  const module = { exports: { activate: async (/** @type {unknown} */ context) => context } };
  compileFunction(code, ["module", "require"])(
    module,
    (/** @type {string} */ name) => standIns[name] ?? createRequire(import.meta.url)(name),
  );
  await module.exports.activate({
    subscriptions: [],
    extensionPath: settings.folder ?? process.cwd(),
  });
  return { servers: () => [...running].map((client) => client.server), errors, commands, log };
}

test("it works in an untrusted folder, which cannot choose the program", async () => {
  const { supported, restrictedConfigurations } = manifest.capabilities.untrustedWorkspaces;
  assert.equal(supported, "limited");
  assert.deepEqual(restrictedConfigurations, ["puz.path"]);
  for (const isTrusted of [true, false]) {
    const [server] = (await activate({ path: "puz", isTrusted })).servers();
    assert.equal(server.options.cwd === tmpdir(), isTrusted);
  }
});

test("a program that is missing, or is not puz, gives one message with its cures", async () => {
  for (const path of ["no-such-puz", process.execPath]) {
    const { servers, errors, commands, log } = await activate({ path });
    assert.deepEqual(servers(), []);
    assert.match(log.join(), /ENOENT|another program/);
    assert.equal(errors.length, 1);
    assert.match(errors[0].text, /Install puz/);
    assert.deepEqual(errors[0].buttons, ["Open Settings", "Try Again"]);
    const restart = test.mock.fn();
    commands.set("puz.restart", restart);
    errors[0].press("Try Again");
    await setImmediate();
    assert.equal(restart.mock.callCount(), 1);
  }
});

test("the program inside the extension is used, unless puz.path names another", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "puz-"));
  t.after(() => rm(folder, { recursive: true }));
  const own = join(folder, "dist/server/puz");
  await mkdir(join(folder, "dist/server"), { recursive: true });
  await writeFile(own, '#!/bin/sh\nexec puz "$@"\n', { mode: 0o755 });
  const { default: unset } = manifest.contributes.configuration.properties["puz.path"];
  for (const [path, command] of [
    [unset, own],
    ["puz", "puz"],
  ]) {
    assert.equal((await activate({ path, folder })).servers()[0].command, command);
  }
});

test("restarts leave one server, also after a failure and when they overlap", async () => {
  const settings = { path: "no-such-puz" };
  const { servers, commands } = await activate(settings);
  const restart = commands.get(manifest.contributes.commands[0].command);
  assert(restart);
  settings.path = "";
  await Promise.all([restart(), restart()]);
  assert.deepEqual(
    servers().map((server) => server.command),
    ["puz"],
  );
});

test("Enter ends a line whose last word is typed in full", () => {
  const defaults = manifest.contributes.configurationDefaults["[puz]"];
  assert.equal(defaults["editor.acceptSuggestionOnEnter"], "smart");
});
