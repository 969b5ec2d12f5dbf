// --report html, in a browser.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";

import { awkward, awkwardModel, kuberace, openBrowser, read, scratch, watchedPage, write } from "./support.mjs";

let browser, page;
const requests = [];
before(async () => {
  browser = await openBrowser();
  page = await watchedPage(browser, requests);
});
after(() => browser.close());

let opened = 0;
async function open(status, command, ...words) {
  kuberace(status, `${command} --report html=${++opened}.html`, ...words);
  requests.length = 0;
  const address = `file://${path.join(scratch, `${opened}.html`)}`;
  await page.goto(address);
  assert.deepEqual(requests, [address]);
}
const texts = (selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent));
const map = () => page.$$eval(".node", (nodes) => Object.fromEntries(nodes.map((node) => [
  node.querySelector("h3").textContent,
  [node.querySelector("p")?.textContent, ...[...node.querySelectorAll(".pod")].map((pod) => pod.title)].filter(Boolean),
])));

test("the map steps with the timeline", async () => {
  await open(1, "check scale-down-race");
  assert.deepEqual((await map())["node-a"], []);
  await page.click("#next");
  assert.deepEqual((await map())["Waiting for a node"], ["etl-0: pending"]);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assert.match((await texts(".step.current"))[0], /binds etl-0 to node-a/);
  assert.deepEqual((await map())["node-a"], ["etl-0: pending"]);
  await page.click('.step[data-taken="6"]');
  assert.deepEqual((await map())["node-a"], ["tainted for removal", "etl-0: pending"]);
  await page.click("#last");
  await page.reload();
  assert.deepEqual((await map())["node-a"], ["not in the cluster", "etl-0: pending"]);
  assert.equal((await texts(".step")).length, 6);
  await page.click("#whole");
  assert.equal((await texts(".step")).length, 7);
});

test("the review of a dump has each node's pods and verdict", async () => {
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "c", image: "c" }] } };
  const spec = { replicas: 1, selector: { matchLabels: labels }, template };
  const ownedBy = (kind, name) => [{ apiVersion: "apps/v1", kind, name, uid: name, controller: true }];
  const items = [
    { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", uid: "web" }, spec },
    { apiVersion: "apps/v1", kind: "ReplicaSet", metadata: { name: "web-1", uid: "web-1", ownerReferences: ownedBy("Deployment", "web") }, spec },
    {
      apiVersion: "v1", kind: "Pod", metadata: { name: "web-1-x", labels, ownerReferences: ownedBy("ReplicaSet", "web-1") },
      spec: { ...template.spec, nodeName: "b" }, status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
    },
    { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "web" }, spec: { minAvailable: 1, selector: spec.selector } },
    ...["a", "b"].map((name) => ({ apiVersion: "v1", kind: "Node", metadata: { name }, status: { allocatable: { cpu: "4", memory: "8Gi", pods: "110" } } })),
  ];
  await open(1, "review", write("dump.json", JSON.stringify({ apiVersion: "v1", kind: "List", items })));
  assert.deepEqual(await map(), { "Waiting for a node": [], a: ["drain: safe"], b: ["drain: blocked", "web-1-x: running"] });
  assert.match((await texts(".nodes tr"))[0], /blocked.*Deployment web.*budget/);
  await page.click("#last");
  assert.match((await map()).b[0], /cordoned/);
});

test("a model's words stay text, and it has no map", async () => {
  await open(1, "check", awkwardModel());
  assert.deepEqual(await texts("b"), []);
  assert.equal((await texts(".step .text"))[0], awkward);
  assert.ok((await texts("li")).includes(awkward));
  assert.ok(await page.$eval("aside", (aside) => aside.hidden));
});

test("no output has a character that reverses the direction of text", () => {
  const model = write("\u202elmth.kr", `var n: 0..1
assume "a\u2067b"
controller c { action grow when n < 1 { n += 1\n say "safe\u202etxt" } }
invariant small { n < 1 }`);
  const outputs = ["text", "json", "junit", "sarif", "markdown", "html"].map((format) => kuberace(1, `check --trace-dir turned --format ${format}`, model));
  for (const format of ["text", "markdown", "mermaid", "svg", "html", "itf"]) outputs.push(kuberace(0, `render turned/small.json --format ${format}`));
  for (const output of [...outputs, read("turned/small.json")]) {
    assert.doesNotMatch(output, /\p{Bidi_Control}/u);
    assert.match(output, /u202e/);
  }
  assert.equal(JSON.parse(read("turned/small.json")).steps[0].text, "safe\u202etxt");
});
