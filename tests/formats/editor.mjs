// An editor, made of Microsoft's client library. In a text, ‸ marks a place, and is no part of it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { pathToFileURL } from "node:url";

import lsp from "vscode-languageserver-protocol/node";

import { program, scratch } from "./support.mjs";

export const uriOf = (name) => (name.includes(":") ? name : pathToFileURL(path.resolve(scratch, name)).href);

// JavaScript's strings count in UTF-16, as the protocol does.
export function positionIn(text, offset = text.indexOf("‸")) {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export const textIn = (text, { start, end }) => text.split(/\r\n|\r|\n/)[start.line].slice(start.character, end.character);

export class Editor {
  #version = 0;
  #awaited = new Map();
  complaints = [];

  constructor(...options) {
    const env = { ...process.env, XDG_CACHE_HOME: path.join(scratch, "cache") };
    this.server = spawn(program, ["lsp", "--stdio", ...options], { env, stdio: ["pipe", "pipe", "inherit"] });
    this.status = once(this.server, "exit").then(([status]) => status);
    this.connection = lsp.createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification(lsp.PublishDiagnosticsNotification.type, ({ uri, version, diagnostics }) => {
      const [wanted, resolve] = this.#awaited.get(uri) ?? [];
      if (resolve && (wanted === undefined || wanted === version)) resolve(diagnostics);
    });
    this.connection.onNotification(lsp.LogMessageNotification.type, ({ message }) => this.complaints.push(message));
    this.connection.onClose(() => this.connection.dispose());
    this.connection.listen();
    this.open = new Set();
  }

  async start(contentFormat = ["markdown"]) {
    const capabilities = { textDocument: { hover: { contentFormat } } };
    await this.connection.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri: null, capabilities });
    await this.connection.sendNotification(lsp.InitializedNotification.type, {});
    return this;
  }

  async stop() {
    await this.connection.sendRequest(lsp.ShutdownRequest.type);
    await this.connection.sendNotification(lsp.ExitNotification.type);
    return this.status;
  }

  nextDiagnostics(name, version) {
    const ended = this.status.then((status) => Promise.reject(new Error(`the server ended with ${status}`)));
    return Promise.race([ended, new Promise((resolve) => this.#awaited.set(uriOf(name), [version, resolve]))]);
  }

  // Resolves to the diagnostics of this very text.
  async type(name, marked) {
    const [uri, version, text] = [uriOf(name), ++this.#version, marked.replace("‸", "")];
    const diagnostics = this.nextDiagnostics(name, version);
    if (this.open.has(name)) {
      await this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, { textDocument: { uri, version }, contentChanges: [{ text }] });
    } else {
      this.open.add(name);
      await this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument: { uri, version, text, languageId: "kuberace" } });
    }
    return diagnostics;
  }

  close(name) {
    this.open.delete(name);
    return this.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument: { uri: uriOf(name) } });
  }

  request(method, name, position) {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(name) }, position });
  }

  async ask(method, marked, name = "asked/model.kr") {
    await this.type(name, marked);
    return this.request(method, name, positionIn(marked));
  }

  async labels(marked, name) {
    return (await this.ask("completion", marked, name)).map((item) => item.label);
  }

  async hover(marked, name) {
    return (await this.ask("hover", marked, name))?.contents.value;
  }
}
