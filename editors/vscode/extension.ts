// Starts `puz lsp`, which does all the work.

import { window, workspace, type ExtensionContext, type FileSystemWatcher } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(fileEvents: FileSystemWatcher): Promise<void> {
  const command = workspace.getConfiguration("puz").get<string>("path", "puz");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "puz" }));
  client = new LanguageClient(
    "puz",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { fileEvents } },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot start "${command}". Install puz, or set puz.path.`);
  }
}

export async function activate(context: ExtensionContext): Promise<void> {
  const fileEvents = workspace.createFileSystemWatcher("**/*.puz");
  context.subscriptions.push(
    fileEvents,
    workspace.onDidChangeConfiguration(async (change): Promise<void> => {
      if (change.affectsConfiguration("puz.path")) {
        await deactivate();
        await start(fileEvents);
      }
    }),
  );
  await start(fileEvents);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}
