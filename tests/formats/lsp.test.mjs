import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { marked } from "marked";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

import { Editor, positionIn, textIn, uriOf } from "./editor.mjs";
import { awkward, filesIn, program, read, root, scratch, write } from "./support.mjs";

const library = 'import "kubernetes"\n';
const modelsIn = (folder) => filesIn(path.join(root, folder)).filter((name) => name.endsWith(".kr"));
const lock = `// Who has the lock.
enum State { Free, Held }
struct Lock {
  state: State
  // How often it was taken.
  turns: 0..3
}
var locks: [0..1]Lock
func lock_of(i: 0..1): Lock { return locks[i] }

controller worker[w: 0..1] {
  watch cache = locks within 1s
  var waiting: set[0..1]

  process take(which: 0..1) when cache[which].state == Free {
    let seen = cache[which]
    step write {
      locks[which].state = Held
    }
  }
}

invariant few_turns { locks[0].turns < 3 }
`;
const inStep = (line) => lock.replace("locks[which].state = Held", line);

function inEditor(name, body, ...options) {
  test(name, async () => {
    const editor = await new Editor(...options).start();
    try {
      await body(editor);
      assert.deepEqual(editor.complaints, []);
    } finally {
      assert.equal(await editor.stop(), 0);
    }
  });
}

async function assertError(editor, name, text, code, underlined) {
  const [error, ...others] = await editor.type(name, text);
  assert.deepEqual([error?.code, error?.severity, error && textIn(text, error.range), others], [code, 1, underlined, []], error?.message);
  return error;
}

inEditor("errors come and go as one types, with no file on disk", async (editor) => {
  for (const name of ["new/model.kr", "untitled:Untitled-1", "odd name #é/model"]) {
    await assertError(editor, name, inStep("locks[which].state = = Held"), "syntax", "=");
    await assertError(editor, name, inStep("locks[which].state = true"), "type", "true");
    assert.match((await assertError(editor, name, inStep("locks[wich].state = Held"), "unknown-name", "wich")).message, /did you mean 'which'/);
    assert.deepEqual(await editor.type(name, lock), []);
  }
});

inEditor("positions count UTF-16, after any kind of line end", async (editor) => {
  for (const end of ["\n", "\r\n", "\r"]) {
    const text = `\uFEFFassume "😀é" when wrong${end}`;
    await assertError(editor, "wide.kr", text, "unknown-name", "wrong");
    const sentence = inStep('say "😀😀 {seen.turn‸s}"').replaceAll("\n", end);
    assert.equal(textIn(sentence.replace("‸", ""), (await editor.ask("hover", sentence)).range), "turns");
  }
});

inEditor("an import is read from its unsaved buffer, and its error is shown on the import", async (editor) => {
  write("two/part.kr", "var n: 0..3\n");
  const main = 'var other: bool\nimport "./part.kr"\ninvariant small { n < 3 }\n';
  assert.deepEqual(await editor.type("two/main.kr", main), []);
  await editor.type("two/part.kr", "var m: 0..3\n");
  await assertError(editor, "two/main.kr", main, "unknown-name", "n");
  await editor.type("two/part.kr", "var n: 0..\n");
  const error = await assertError(editor, "two/main.kr", main, "syntax", '"./part.kr"');
  assert.equal(error.relatedInformation[0].location.uri, uriOf("two/part.kr"));
  const afterwards = editor.nextDiagnostics("two/main.kr");
  await editor.close("two/part.kr");
  assert.deepEqual(await afterwards, []);
});

inEditor("a model on the library is checked against the sample cluster, whose sizes make no error", async (editor) => {
  assert.deepEqual(await editor.type("own/a.kr", `${library}invariant fine(p: Pod) { pod[p].phase != Failed }`), []);
  await assertError(editor, "own/a.kr", `${library}invariant fine(p: Pod) { pod[p].phse != Failed }`, "unknown-name", "phse");
  await assertError(editor, "own/a.kr", `${library}var last: Node?\ncontroller c { action a { for n: Node { last = n } } }`, "order-dependent", "for");
  for (const sized of ["const weights: [Node]int = [1, 2, 3, 4, 5]", "var late: 9..workload_count", "const w: Workload = 7", "init when node_slots > 9 {}"]) {
    assert.deepEqual((await editor.type("own/a.kr", library + sized)).map((each) => each.severity), [3], sized);
  }
});

inEditor("a file has the names of its scenario, of a neighbour that imports it, and of the library", async (editor) => {
  const node = (name) => `apiVersion: v1\nkind: Node\nmetadata: { name: ${name} }\nstatus: { allocatable: { cpu: "1", memory: 1Gi, pods: "9" } }\n`;
  const pod = "apiVersion: v1\nkind: Pod\nmetadata: { name: p }\nspec: { containers: [{ name: c, image: i }] }\n";
  write("scene/cluster.yaml", [node("a"), node("b"), node("c"), pod].join("---\n"));
  write("scene/first.kr", `${library}const heaviest = 3\n`);
  write("scene/second.kr", "");
  write("scene/scenario.yaml", "apiVersion: kuberace/v1\nkind: Scenario\nmetadata: { name: s }\nspec: { manifests: [cluster.yaml], models: [first.kr, second.kr] }\n");
  assert.deepEqual(await editor.type("scene/second.kr", "const weights: [Node]int = [1, 2, heaviest]"), []);
  await assertError(editor, "scene/second.kr", "const weights: [Node]int = [1, heaviest]", "type", "[");
  write("scene/cluster.yaml", "{ half typed");
  assert.deepEqual(await editor.type("scene/second.kr", "const most = heaviest"), []);

  write("whole/main.kr", 'import "./parts/rule.kr"\nvar n: 0..3\n');
  assert.deepEqual(await editor.type("whole/parts/rule.kr", "invariant small { n < 3 }"), []);
  await assertError(editor, "whole/parts/rule.kr", "invariant small { n < most }", "unknown-name", "most");
  assert.deepEqual(await editor.type("alone/with_manifests.kr", "invariant fine(p: Pod) { pod[p].phase != Failed }"), []);
});

inEditor("no model that is shipped has a diagnostic, and an error in the library is found where it cannot run", async (editor) => {
  for (const name of ["models", "properties", "tests/models"].flatMap(modelsIn)) {
    assert.deepEqual(await editor.type(name, `${read(name)}// Changed, so that nothing is taken on trust.\n`), [], name);
    await editor.close(name);
  }
  for (const name of ["models/cronjob.kr", "models/slices/counted.kr", "properties/jobs.kr"].map((each) => path.join(root, each))) {
    await assertError(editor, name, `${read(name)}func never_called(): bool { return 1s }\n`, "type", "1s");
    await editor.close(name);
  }
});

inEditor("completion has what is in scope, on a line that does not parse", async (editor) => {
  const labels = await editor.labels(inStep("if forall other: 0..1 { ‸"));
  assert.deepEqual(labels.slice(0, 4), ["other", "seen", "which", "w"]);
  for (const label of ["cache", "locks", "lock_of", "Held", "exists", "min"]) assert.ok(labels.includes(label), label);
  const outside = await editor.labels(`${lock}invariant more { exists i: 0..1 { true } && lo‸`);
  for (const label of ["i", "seen", "which", "cache", "few_turns", "controller"]) assert.ok(!outside.includes(label), label);
  assert.ok(outside.includes("locks"));
  assert.deepEqual((await editor.labels(inStep("if seen.state == ‸"))).slice(0, 2), ["Free", "Held"]);

  const [top, member] = [await editor.labels(`${lock}con‸`), await editor.labels(lock.replace("  var waiting", "  ‸\n$&"))];
  assert.deepEqual([top, member].map((each) => ["controller", "action", "locks"].filter((word) => each.includes(word))), [["controller"], ["action"]]);
  for (const prose of ["// the ‸", 'say "the ‸"', 'say "{w} ‸']) assert.deepEqual(await editor.labels(inStep(prose)), [], prose);
});

inEditor("completion after a dot follows types, caches, calls and variables", async (editor) => {
  const fields = ["state", "turns"];
  for (const [line, members] of [
    ["locks[which].‸", fields], ["if cache[0].st‸ {", fields], ["seen.‸", fields], ["let x = lock_of(min(w, 1)).‸", fields],
    ["let all = [i: 0..1] { locks[i] }; all[0].‸", fields], ["if !(seen).‸", fields], ['say "{seen.‸}"', fields],
    ["waiting.‸", ["add", "remove", "len"]], ["State.‸", ["Free", "Held"]], ["worker[0].‸", ["cache", "waiting", "take"]],
    ["running(take.‸", ["which", "seen", "write"]], ["goto ‸", ["write"]], ["w.‸", []], ["nothing.‸", []],
  ]) assert.deepEqual(await editor.labels(inStep(line)), members, line);
  assert.deepEqual((await editor.labels(inStep("let x = Lock{turns: 1, ‸}"))).slice(0, 2), fields);
  assert.ok((await editor.labels(`${library}invariant x {\n  forall p: Pod { old(pod[p]).‸`)).includes("phase"));
  assert.ok((await editor.labels(`${library}extend kubelet {\n  action a(p: Pod) when nodes[n].‸`)).includes("name"));
  assert.deepEqual(await editor.labels("type A = B\ntype B = A\nvar a: A\nconst c = c.d\ninvariant x { a.‸ }"), []);
});

inEditor("a hover quotes the declaration and its comment", async (editor) => {
  assert.equal(await editor.hover(inStep("seen.tur‸ns")), "```kuberace\n// How often it was taken.\nturns: 0..3\n```");
  assert.match(await editor.hover(inStep("let x = whi‸ch")), /^which: 0\.\.1$/m);
  assert.match(await editor.hover(inStep("let x: Lo‸ck")), /struct Lock \{\n {2}state: State\n/);
  assert.equal(await editor.hover(inStep("// see‸n")), undefined);
  const [, comment, name] = read(root, "models/api.kr").match(/^(\/\/ .*)\nfunc (\w+)/m);
  assert.ok((await editor.hover(`${library}invariant x { ‸${name}`)).includes(`${comment}\nfunc ${name}(`));
  const twice = "enum A { Up, Down }\nenum B { Up, Left }\nvar b: B\n";
  assert.doesNotMatch(await editor.hover(`${twice}invariant x { b in {Left, U‸p} }`), /enum A/);
});

inEditor("names stay text in hovers, completions and errors", async (editor) => {
  const text = `// \`\`\`\n// ${awkward} \u202Eright to left\nconst odd = "\`\`\`\`\`\` \u2066"\nconst other = od‸d`;
  const hover = await editor.hover(text);
  assert.deepEqual(marked.lexer(hover).map((token) => token.type), ["code"]);
  assert.ok(marked.lexer(hover)[0].text.includes(awkward));
  assert.match(hover, /202E.*right to left/i);
  const shown = [hover, await editor.ask("completion", text), await editor.type("odd.kr", "var \u202E"), await editor.type("odd.kr", 'import "\u202E"')];
  assert.doesNotMatch(JSON.stringify(shown), /[\u202E\u2066]/);

  const plain = await new Editor().start(["plaintext"]);
  assert.deepEqual((await plain.ask("hover", "const o‸ne = 1")).contents, { kind: "plaintext", value: "const one = 1" });
  await plain.stop();
});

inEditor("a definition is found in the buffer, and in a read-only copy of the built-in library", async (editor) => {
  for (const [line, declared] of [["let x = see‸n", "seen = cache"], ["seen.st‸ate", "state: State"], ["x = He‸ld", "Held }"], ["goto wri‸te", "write {"],
    ["x = Lock{tu‸rns: 1}", "turns: 0..3"], ["let seen = 1; x = ‸seen", "seen = 1"]]) {
    const text = inStep(line).replace("‸", "");
    const [{ uri, range }] = await editor.ask("definition", inStep(line));
    assert.deepEqual([uri, range.start], [uriOf("asked/model.kr"), positionIn(text, text.indexOf(declared))], line);
  }
  for (const [text, file, name] of [[`${library}replace func scheduler.feas‸ible(p: Pod, n: Node): bool { return true }`, "scheduler.kr", "feasible"],
    ['import "kuber‸netes"', "kubernetes.kr", ""], [`${library}extend kube‸let {}`, "kubelet.kr", "kubelet"]]) {
    const [{ uri, range }] = await editor.ask("definition", text);
    const copy = fileURLToPath(uri);
    assert.deepEqual([path.basename(copy), textIn(read(copy), range), fs.statSync(copy).mode & 0o222], [file, name, 0]);
    assert.deepEqual(await editor.type(copy, read(copy)), []);
  }
});

inEditor("the outline keeps what is whole of a half-typed file", async (editor) => {
  const names = (entries) => entries.map(({ name, children }) => (children.length > 0 ? { [name]: names(children) } : name));
  const whole = [{ State: ["Free", "Held"] }, { Lock: ["state", "turns"] }, "locks", "lock_of", { worker: ["cache", "waiting", { take: ["write"] }] }, "few_turns"];
  for (const line of ["locks[0].turns = 1", "locks[which].", "if seen.state == Free {", 'say "never ends', "x = min(1,", "#"]) {
    const entries = await editor.ask("documentSymbol", inStep(line));
    assert.deepEqual(names(entries), whole, line);
    assert.deepEqual([entries[4].range.start.line, entries[4].range.end.line], [10, 20]);
  }
});

const operator = `// A database.
resource Store {
  spec { replicas: 1..2 }
  status { ready: 0..2 }
}
user may edit Store "db" up to 1 time
reconciler operator for Store owns Deployment {
  let store = get(request)?
  let app = create_or_update(Deployment "{store.name}", owner: store, replicas: store.spec.replicas)?
  update_status(store, ready: app.status.readyReplicas)?
}
goal store: Store { store.status.ready == store.spec.replicas }
`;

inEditor("an operator's model has errors, members, definitions and an outline", async (editor) => {
  const changed = (line) => operator.replace(/update_status.*/, line);
  assert.deepEqual(await editor.type("op/model.kr", operator), []);
  await assertError(editor, "op/model.kr", changed("update_status(store, redy: 1)?"), "unknown-name", "redy");
  await assertError(editor, "op/model.kr", changed("if store.spec.replicsa > 1 { return }"), "unknown-name", "replicsa");
  // Its objects may come from manifests that the editor is not told of.
  for (const text of [operator.replace(/user may.*/, ""), changed('let other = get(Secret "given")'), changed('if store.name == "given" { return }')]) {
    assert.deepEqual((await editor.type("op/model.kr", text)).filter((each) => each.severity === 1), [], text);
  }

  for (const [line, member] of [["store.‸", "finalizers"], ["if store.spec.‸", "replicas"], ["update_status(store, ready: app.status.‸)?", "readyReplicas"],
    ["for job in list(Job, owner: store) { job.status.‸ }", "complete"], ["‸", "add_finalizer"]]) {
    assert.ok((await editor.labels(changed(line))).includes(member), line);
  }
  assert.deepEqual(await editor.labels(operator.replace("store.status.ready", "store.status.‸")), ["ready"]);
  assert.match(await editor.hover(operator.replace("for Store", "for St‸ore")), /\/\/ A database.\nresource Store \{\n {2}spec/);
  assert.equal((await editor.ask("definition", changed("let n = store.status.rea‸dy")))[0].range.start.line, 3);
  assert.deepEqual((await editor.ask("documentSymbol", changed("store."))).map((each) => each.name), ["Store", 'Store "db"', "operator", "goal Store"]);

  const template = path.join(root, "models/operators/api.kr");
  await assertError(editor, template, `${read(template)}each $Kind in kinds { var $Kind_count: ) }\n`, "syntax", ")");
});

inEditor("Kubernetes' field names are completed, explained and checked", async (editor) => {
  const claim = (text) => `${library}invariant x { forall p: Pod { ${text} } }`;
  assert.deepEqual(await editor.type("fields/model.kr", claim("p.status.phase != Failed")), []);
  assert.match((await editor.type("fields/model.kr", claim("p.status.phse != Failed")))[0].message, /phase/);
  const labels = await editor.labels(claim("p.‸"));
  for (const label of ["metadata", "spec", "status"]) assert.ok(labels.includes(label), label);
  const ofDeployment = await editor.labels(claim("exists d: Deployment { d.status.‸ }"));
  for (const label of ["readyReplicas", "unavailableReplicas"]) assert.ok(ofDeployment.includes(label), label);
  assert.ok((await editor.labels(claim("p.spec.nodeName.‸"))).includes("metadata"));
  assert.match(await editor.hover(claim("p.status.pha‸se != Failed")), /field status\.phase\(p: Pod\)/);
});

inEditor("every request is answered while a model is typed, and while it is cut up", async (editor) => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const texts = [...lock].flatMap((_, end) => (end % 3 === 0 ? [`${lock.slice(0, end)}‸`] : []));
  for (let count = 0; count < 200; count++) {
    const start = below(lock.length);
    texts.push(`${lock.slice(0, start)}${['"', "{", "}", ")", "\0", "\\", ".", "😀", "\n", ""][below(10)]}‸${lock.slice(start + below(30))}`);
  }
  texts.push(`const x = ${"(".repeat(5000)}‸`, `var a: ${"[bool]".repeat(500)}bool\nconst x = a${"[true]".repeat(500)}.‸`);
  for (const text of texts) {
    assert.ok(Array.isArray(await editor.ask("completion", text)));
    for (const method of ["hover", "definition", "documentSymbol"]) await editor.request(method, "asked/model.kr", positionIn(text));
  }
  for (const line of [-1, 1e6]) assert.equal(await editor.request("hover", "asked/model.kr", { line, character: -1 }), null);
});

test("unknown requests and broken messages are refused, and the server goes on", async () => {
  const editor = new Editor();
  await assert.rejects(editor.request("hover", "early.kr", { line: 0, character: 0 }), { code: -32002 });
  await editor.start();
  await assert.rejects(editor.connection.sendRequest("textDocument/rename", {}), { code: -32601 });
  await assert.rejects(editor.connection.sendRequest("textDocument/hover", { textDocument: 7 }), { code: -32602 });
  await editor.connection.sendNotification("$/unknown", {});
  assert.equal(await editor.request("hover", "never-opened.kr", { line: 0, character: 0 }), null);
  const framed = (body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
  const bodies = ["", "{", "[]", "7", '{"id": {}, "method": 7}', '{"method": "textDocument/didOpen", "params": []}', "[".repeat(1e5) + "]".repeat(1e5)];
  for (const bytes of [...bodies.map(framed), "no header\r\n\r\n", "Content-Length: many\r\n\r\n{}", "Content-Length: 99999999999\r\n\r\n{}",
    'Content-Length: 2\r\n\r\n{"too": "short"}', Buffer.from([0xff, 0, 0xfe]), "x".repeat(1e5)]) {
    editor.server.stdin.write(bytes);
    assert.match(await editor.hover("const o‸ne = 1"), /const one/);
  }
  editor.server.stdin.end();
  assert.equal(await editor.status, 1);
});

test("Neovim, set up with the file that is shipped, gets every kind of answer", () => {
  write("neovim/model.kr", `${library}invariant fine(p: Pod) { pod[p].phse != Failed }\n`);
  const env = { ...process.env, PATH: `${path.dirname(program)}:${process.env.PATH}`, HOME: scratch, XDG_CACHE_HOME: path.join(scratch, "cache") };
  const outcome = spawnSync("nvim", ["--headless", "-n", "-i", "NONE", "-u", path.join(root, "engine/editor/clients/neovim/kuberace.lua"), "neovim/model.kr",
    "-c", `luafile ${path.join(root, "tests/formats/neovim.lua")}`, "-c", "quitall!"], { cwd: scratch, env, encoding: "utf8" });
  assert.equal(outcome.stderr, "");
  const seen = JSON.parse(outcome.stdout);
  assert.match(seen.error, /did you mean 'phase'/);
  assert.ok(seen.completions.includes("phase"));
  assert.match(seen.hover, /phase: Phase/);
  assert.deepEqual(seen.outline, ["[Property] fine"]);
  assert.match(seen.definition, /^\s*phase: Phase/);
});

test("the grammar colours keywords by their place, and ends every shipped model outside any string", async () => {
  await oniguruma.loadWASM(fs.readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
  const [{ scopeName, path: file }] = JSON.parse(read(root, "engine/editor/clients/vscode/package.json")).contributes.grammars;
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(read(root, "engine/editor/clients/vscode", file), file),
  }).loadGrammar(scopeName);
  for (const [line, scope] of [
    ["‸controller c {", "storage.type"], ["durable ‸var n: 0..3", "storage.type"], ["func ‸f() {", "entity.name.function"], ["x = ‸1m30s", "constant.numeric"],
    ["var n: 0..‸most", "source"], ["‸count p: Pod { true }", "keyword.control"], ["x = ‸count + 1", "source"], ["job.‸limit = 1", "variable.other.member"],
    ["step s ‸within 2s { stop }", "keyword.control"], ["step s { ‸stop }", "keyword.control"], ['say "a ‸// b"', "string.quoted"], ['say "{‸old(n)}"', "support.function"],
    ['say "‸\\{"', "constant.character.escape"], ['x = 1 // ‸"a', "comment.line"], ["‸reconciler r for Db {", "storage.type"], ["reconciler r for Db ‸owns Job {", "keyword.control"],
  ]) {
    const at = line.indexOf("‸");
    const { scopes } = grammar.tokenizeLine(line.replace("‸", ""), textmate.INITIAL).tokens.find((token) => token.endIndex > at);
    assert.ok(scopes.at(-1).startsWith(scope), `${line}: ${scopes}`);
  }
  const editor = await new Editor().start();
  const keywords = [...await editor.labels("‸"), ...await editor.labels("controller c {\n  ‸\n}"), ...await editor.labels("const c = ‸")];
  await editor.stop();
  const known = read(root, "engine/editor/clients/vscode", file).match(/"match": .*/g).join().replace(/\\\\./g, " ").match(/\w+/g);
  assert.deepEqual(keywords.filter((keyword) => !known.includes(keyword)), []);
  for (const name of modelsIn("models")) {
    assert.equal(read(name).split("\n").reduce((stack, line) => grammar.tokenizeLine(line, stack).ruleStack, textmate.INITIAL).depth, 1, name);
  }
});
