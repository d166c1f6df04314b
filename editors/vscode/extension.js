// Starts the language server, which does all of the work, colours included.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("fleetrules").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "fleetrules" }));
  client = new LanguageClient("fleetrules", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
