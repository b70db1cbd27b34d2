// Starts `ethogram lsp`. All that the editor knows of the language, but for colours, comes from that.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("ethogram.restart", restart),
    workspace.onDidChangeConfiguration((it) => it.affectsConfiguration("ethogram") && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("ethogram").get("path", "ethogram");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "ethogram" }));
  client = new LanguageClient("Ethogram", { command, args: ["lsp"] }, { documentSelector });
  await client.start().catch(() => {
    const remedy = "Install the command, or give its place in the setting ethogram.path.";
    void window.showErrorMessage(`Ethogram's language server did not start. ${remedy}`);
  });
}
