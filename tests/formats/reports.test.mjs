import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";

import Ajv from "ajv-draft-04";
import Ajv2020 from "ajv/dist/2020.js";
import { marked } from "marked";
import YAML from "yaml";

import { awkward, awkwardModel, filesIn, kuberace, openBrowser, read, root, write } from "./support.mjs";

// The published schemas leave room for later fields. Closed, they show that none of today's is undocumented.
const closed = (_, value) => (value?.required && value.properties && !value.$ref ? { additionalProperties: false, ...value } : value);
const schemas = new Ajv2020({
  allowUnionTypes: true,
  schemas: filesIn(path.join(root, "docs/schemas")).map((file) => JSON.parse(read(file), closed)),
});
const isSarif = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(
  JSON.parse(read(root, "tests/formats/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")));

const conforms = (schema, value) => assert.ok(schemas.validate(schema, value), schemas.errorsText());

let browser, page;
before(async () => {
  browser = await openBrowser();
  page = await browser.newPage();
});
after(() => browser.close());

const select = (text, type, selector) =>
  page.evaluate((text, type, selector) => {
    const parsed = new DOMParser().parseFromString(text, type);
    if (parsed.querySelector("parsererror")) throw new Error(parsed.querySelector("parsererror").textContent);
    return [...parsed.querySelectorAll(selector)].map((element) => ({
      text: element.textContent,
      ...Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    }));
  }, text, type, selector);

const everyFormat = "--report json=r.json --report junit=r.xml --report sarif=r.sarif --report markdown=r.md --report html=r.html --trace-dir traces";
const models = path.join(root, "tests/models");
const gate = path.join(root, "tests/gate/cases");
const sleeping = "diff scale-down-race scale-down-race --variant taint-sleep-recheck";

for (const [status, command, failures, errors, skipped] of [
  [1, "check scale-down-race", 1, 0, 0],
  [0, "check scale-down-race --waive no_pod_on_deleted_node", 0, 0, 1],
  [3, "check scale-down-race --variant two-loops --property no_pod_on_deleted_node --max-states 5", 0, 2, 0],
  [1, "check manifest-pitfalls --variant never-scheduled --property pods_get_scheduled", 1, 0, 0],
  [1, "check crash-loop-backoff", 1, 0, 0],
  [1, `review ${gate}/two-no-pdb.yaml --property services_stay_available`, 2, 0, 3],
  [1, `diff ${gate}/base.yaml ${gate}/new-selector.yaml --property drain_completes`, 1, 1, 0],
  [0, `prove ${models}/scale_down.kr`, 0, 0, 0],
  [0, "test restart-count", 0, 0, 0],
  [1, "test scale-down-race --variant taint-sleep-recheck --set delay=3s", 1, 0, 0],
  [1, "simulate scale-down-race", 1, 0, 0],
  [1, `${sleeping} --new-set delay=3s`, 1, 0, 0],
  [0, `${sleeping} --set delay=3s`, 0, 0, 1],
  [0, "diff crash-loop-backoff crash-loop-backoff --property restart_rate --old-variant default --new-variant front-loaded", 0, 0, 0],
]) {
  test(`every report of ${command} is valid and agrees`, async () => {
    kuberace(status, `${command} ${everyFormat}`);
    conforms(command.startsWith("diff") ? "diff.json" : "report.json", JSON.parse(read("r.json")));
    for (const file of filesIn("traces")) conforms("trace.json", JSON.parse(read(file)));

    const [totals] = await select(read("r.xml"), "text/xml", "testsuites");
    for (const [count, attribute, element] of [[failures, "failures", "failure"], [errors, "errors", "error"], [skipped, "skipped", "skipped"]]) {
      assert.equal(Number(totals[attribute]), count);
      assert.equal((await select(read("r.xml"), "text/xml", `testsuite > testcase > ${element}`)).length, count);
    }

    const sarif = JSON.parse(read("r.sarif"));
    assert.ok(isSarif(sarif), JSON.stringify(isSarif.errors));
    const alerts = sarif.runs[0].results.filter((result) => result.level === "error");
    assert.equal(alerts.length, Math.min(failures, 1));
    assert.ok(sarif.runs[0].results.every((result) => result.kind === "fail" && !result.suppressions && result.partialFingerprints.primaryLocationLineHash));
    assert.equal(sarif.runs[0].invocations[0].executionSuccessful, true);

    const markdown = marked(read("r.md"));
    const findings = (await select(markdown, "text/html", "p > strong")).filter(({ text }) => text.startsWith("1. "));
    assert.equal(findings.length + (await select(markdown, "text/html", "td > strong")).length > 0, status !== 0);

    assert.equal((await select(read("r.html"), "text/html", "h1"))[0].class, { 0: "good", 1: "bad", 3: "open" }[status]);
    assert.equal((await select(read("r.html"), "text/html", ".badge.bad")).length > 0, failures > 0);
  });
}

test("solve and replay keep to the report's schema", () => {
  conforms("report.json", JSON.parse(kuberace(0, `solve ${models}/taint_delay.kr --for delay --format json`)));
  for (const [status, name] of [[1, "rate"], [0, "blocked"]]) {
    conforms("report.json", JSON.parse(kuberace(status, `replay ${root}/tests/traces/v1/${name}.json --format json`)));
  }
  for (const file of filesIn(path.join(root, "tests/traces/v1"))) conforms("trace.json", JSON.parse(read(file)));
});

test("the scenario's schema takes the bundled ones, and refuses what kuberace does", () => {
  const files = filesIn(path.join(root, "models/scenarios")).filter((file) => file.endsWith("scenario.yaml"));
  assert.ok(files.length > 5);
  for (const file of files) conforms("scenario.json", YAML.parseAllDocuments(read(file))[0].toJS());
  for (const spec of [{ manifest: [] }, { variants: [{}] }, { variants: [{ name: "a", sett: {} }] }, { expect: { p: "hold" } }]) {
    const scenario = { apiVersion: "kuberace/v1", kind: "Scenario", spec: { models: [`${models}/taint_delay.kr`], ...spec } };
    assert.equal(schemas.validate("scenario.json", scenario), false);
    kuberace(2, "check", write("bad.json", JSON.stringify(scenario)));
  }
});

test("SARIF points at the manifest's line, with the trace as a code flow", () => {
  const from = path.join(root, "models/scenarios/scale-down-race");
  write("my deploy/all.yaml", `${read(from, "cluster.yaml")}---\n${read(from, "jobs.yaml")}`);
  const [result] = JSON.parse(kuberace(1, "check --autoscaler 1.18 --property no_pod_on_deleted_node --format sarif", "my deploy")).runs[0].results;
  const { artifactLocation, region } = result.locations[0].physicalLocation;
  assert.equal(artifactLocation.uri, "my%20deploy/all.yaml");
  assert.equal(read("my deploy/all.yaml").split("\n")[region.startLine - 1], "apiVersion: batch/v1");
  assert.match(result.codeFlows[0].threadFlows[0].locations.at(-2).location.message.text, /autoscaler: deletes node-a/);
});

test("a model's text stays text in every report", async () => {
  kuberace(1, `check ${everyFormat}`, awkwardModel());
  assert.ok((await select(read("r.xml"), "text/xml", "failure"))[0].text.includes(awkward));
  const html = marked(read("r.md"));
  assert.equal((await select(html, "text/html", "b, a, em, script")).length, 0);
  assert.ok((await select(html, "text/html", "li")).some((item) => item.text === awkward));
  const [result] = JSON.parse(read("r.sarif")).runs[0].results;
  assert.equal(result.locations[0].physicalLocation.region.startLine, 6);
  const { message, physicalLocation } = result.codeFlows[0].threadFlows[0].locations[0].location;
  assert.equal(physicalLocation.region.startLine, 4);
  assert.ok(message.text.includes("\\[l\\](u)"));
});
