const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  client = new LanguageClient("kuberace", { command: "kuberace", args: ["lsp"] }, { documentSelector: ["kuberace"] });
  return client.start();
};

exports.deactivate = () => client?.stop();
