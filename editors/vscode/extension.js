"use strict";
// Starts `derive lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["markdown", "latex", "tex", "mdx", "quarto", "rmd", "restructuredtext"];
let client;

async function restart(watcher) {
  await deactivate();
  const command = vscode.workspace.getConfiguration("derive").get("path");
  client = new LanguageClient("derive", "derive", { command, args: ["lsp"] }, {
    // A notebook's cell is left out: alone, it lacks what the cells before it declare.
    documentSelector: LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
    synchronize: { fileEvents: watcher },
  });
  await client.start().catch(() => {
    vscode.window.showErrorMessage(`Could not run "${command} lsp". Install derive, or name it in the setting derive.path.`);
  });
}

async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{toml,tex,sty,cls,yml,md,qmd,json}");
  context.subscriptions.push(
    watcher,
    vscode.commands.registerCommand("derive.restart", () => restart(watcher)),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("derive") && restart(watcher)),
  );
  await restart(watcher);
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

module.exports = { activate, deactivate };
