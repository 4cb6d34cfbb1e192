// Starts `jobsmith lsp`. All else is the server's.

import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("jobsmith").get<string>("path", "jobsmith");
  const patterns = ["**/*.{yml,yaml}", "**/jobs/*/{spec,monit}", "**/jobs/*/templates/**"];
  const documentSelector = patterns.map((pattern) => ({ scheme: "file", pattern }));
  client = new LanguageClient("jobsmith", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
