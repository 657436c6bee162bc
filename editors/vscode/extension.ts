// Starts `puz lsp`, which does all the work.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { commands, window, workspace, type ExtensionContext, type OutputChannel } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const PATIENCE_MS = 20_000;

let client: LanguageClient | undefined;

/** Tried first, as the client would bury a failure to start under messages of its own. */
async function checkIsPuz(command: string, cwd: string): Promise<void> {
  const ran = await promisify(execFile)(command, ["--version"], { cwd, timeout: PATIENCE_MS });
  if (!ran.stdout.startsWith("puz ")) {
    throw new Error(`${command} is another program`);
  }
}

/** An error that has buttons stays until it is answered. */
async function offerCures(command: string): Promise<void> {
  const message = `Cannot start "${command}". Install puz, or set puz.path.`;
  const choice = await window.showErrorMessage(message, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "puz.path");
  } else if (choice === "Try Again") {
    await commands.executeCommand("puz.restart");
  }
}

/** A release has the program inside, and a package made from a clone does not. */
function usualProgram({ extensionPath }: ExtensionContext): string {
  const own = join(extensionPath, "dist/server", process.platform === "win32" ? "puz.exe" : "puz");
  return existsSync(own) ? own : "puz";
}

async function start(context: ExtensionContext, outputChannel: OutputChannel): Promise<void> {
  const command = workspace.getConfiguration("puz").get<string>("path") || usualProgram(context);
  // Windows looks for a program in the current folder first, so that must be a trusted one.
  const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri : undefined;
  const cwd = folder?.scheme === "file" ? folder.fsPath : context.extensionPath;
  await checkIsPuz(command, cwd).catch((error: unknown) => {
    void offerCures(command);
    throw error;
  });
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "puz" }));
  client = new LanguageClient(
    "puz",
    { command, args: ["lsp"], options: { cwd } },
    { documentSelector, outputChannel },
  );
  await client.start();
}

export async function activate(context: ExtensionContext): Promise<void> {
  const outputChannel = window.createOutputChannel("puz");
  const log = (error: unknown): void => outputChannel.appendLine(String(error));
  // One after another, so that no server is left running unowned.
  let last = Promise.resolve();
  const restart = (): Promise<void> => {
    const stopped = last.then(deactivate).catch(log);
    last = stopped.then(() => start(context, outputChannel)).catch(log);
    return last;
  };
  context.subscriptions.push(
    outputChannel,
    commands.registerCommand("puz.restart", restart),
    workspace.onDidChangeConfiguration(async (change): Promise<void> => {
      if (change.affectsConfiguration("puz.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}
