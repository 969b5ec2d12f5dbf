const { LanguageClient } = require("vscode-languageclient/node");

// An old version that is shown in a diff has no folder in which to find its imports.
const documentSelector = ["file", "untitled"].map((scheme) => ({ language: "kuberace", scheme }));
let client;

exports.activate = () => {
  client = new LanguageClient("kuberace", { command: "kuberace", args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
