import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";

import { marked } from "marked";

import { awkward, awkwardModel, filesIn, kuberace, openBrowser, read, root, watchedPage, write } from "./support.mjs";

const stored = (name) => path.join(root, "tests/traces/v1", `${name}.json`);

kuberace(1, "check --trace-dir made", awkwardModel());
const long = "a_controller_whose_name_goes_on_and_on_for_much_longer_than_any_lane";
kuberace(1, "check --trace-dir made", write("long.kr", `var n: 0..60
controller ${long} { action grow when n < 60 && n % 2 == 0 after 1s { n += 1 } }
controller other { action grow when n % 2 == 1 { n += 1\n say "${"x".repeat(150)}" } }
invariant sixty { n < 60 }`));
const traces = [...["invariant", "blocked", "loop", "rate"].map(stored), ...filesIn("made")];

let browser, page;
const requests = [];
before(async () => {
  browser = await openBrowser();
  page = await watchedPage(browser, requests);
});
after(() => browser.close());

let opened = 0;
async function open(format, ...words) {
  requests.length = 0;
  const address = `file://${write(`${++opened}.${format}`, kuberace(0, `render --format ${format}`, ...words))}`;
  await page.goto(address);
  assert.deepEqual(requests.filter((url) => !url.startsWith("data:")), [address]);
}
const texts = (selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent));
const squeezed = (text) => text.replace(/\s/g, "");
const valueOf = async (variable) => (await texts("aside td span"))[(await texts("aside th")).indexOf(variable)];

test("the page steps through a run, with the state beside it", async () => {
  await open("html", stored("invariant"));
  assert.equal(await valueOf("pod[etl-0].node"), "none");
  for (let step = 0; step < 4; ++step) await page.click("#next");
  assert.match((await texts(".said"))[0], /Step 4.*binds etl-0 to node-a/);
  assert.equal(await valueOf("pod[etl-0].node"), "node-a");
  await page.keyboard.press("ArrowRight");
  assert.match((await texts(".warning"))[0], /lacks step 4/);
  await page.keyboard.press("End");
  assert.match((await texts(".current"))[0], /deletes node-a/);
  await page.click('.step[data-row="2"] .card');
  assert.equal(await valueOf("pod[etl-0].node"), "none");
});

test("the page goes round a loop, and steps two runs together", async () => {
  await open("html", stored("loop"));
  await page.click("#last");
  await page.click("#next");
  assert.match((await texts("#position"))[0], /round 2/);
  await open("html", stored("invariant"), stored("blocked"));
  await page.click("#last");
  assert.match((await texts(".warning"))[1], /cannot happen/);
});

test("the brief page steps from the common start into each run, with no variables", async () => {
  await open("html", stored("invariant"), stored("blocked"), "--brief");
  await page.click("#next");
  assert.match((await texts(".said"))[0], /Step 1.*creates etl-0/);
  await page.click("#last");
  assert.match((await texts(".warning"))[2], /cannot happen/);
  assert.deepEqual(await texts("aside th"), []);
});

test("a model's text and a title stay text in the page and the picture", async () => {
  for (const [format, ...form] of [["html"], ["svg"], ["html", "--brief"], ["svg", "--brief"]]) {
    await open(format, "made/small.json", "--title", awkward, ...form);
    assert.equal((await texts("b, parsererror")).length, 0);
    assert.ok(squeezed((await texts(".step"))[0]).includes(squeezed(awkward)));
  }
});

test("in every picture, no words overlap or leave the frame", async () => {
  const pictures = ["counterexamples", "docs/pictures"].flatMap((folder) => filesIn(path.join(root, folder))).filter((file) => file.endsWith(".svg"));
  assert.ok(pictures.length > 30);
  for (const trace of traces) pictures.push(write(`${path.basename(trace)}.svg`, kuberace(0, "render --format svg", trace)));
  for (const trace of traces) pictures.push(write(`${path.basename(trace)}.brief.svg`, kuberace(0, "render --brief --format svg", trace)));
  for (const picture of pictures) {
    await page.goto(`file://${picture}`);
    const faults = await page.evaluate(() => {
      if (document.querySelector("parsererror")) return ["not XML"];
      const frame = document.documentElement.getBoundingClientRect();
      const boxes = [...document.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
      const overlap = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
      return boxes.filter(([, box], index) =>
        box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom ||
        boxes.slice(0, index).some(([, other]) => overlap(box, other))).map(([words]) => words);
    });
    assert.deepEqual(faults, [], picture);
  }
});

test("a picture follows the reader's colour scheme", async () => {
  await open("svg", stored("invariant"));
  const ink = async (value) => {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    return Number((await page.$eval(".step text", (text) => getComputedStyle(text).fill)).match(/\d+/)[0]);
  };
  assert.ok((await ink("dark")) > 128);
  assert.ok((await ink("light")) < 128);
});

test("Mermaid draws each diagram, with every step's words", async () => {
  await page.goto(`file://${write("empty.html", "<!doctype html><meta charset=utf-8>")}`);
  await page.addScriptTag({ path: path.join(root, "tests/formats/node_modules/mermaid/dist/mermaid.min.js") });
  for (const trace of traces) {
    const drawn = await page.evaluate(async (diagram) => {
      document.body.innerHTML = (await window.mermaid.render("diagram", diagram)).svg;
      return [...document.querySelectorAll("text")].map((text) => text.textContent).join("");
    }, kuberace(0, "render --format mermaid", trace));
    const { kind, steps } = JSON.parse(read(trace));
    const expected = kind === "rate" ? ["worst case 3 in 30s"] : steps.map((step) => step.text);
    for (const words of expected) assert.ok(squeezed(drawn).includes(squeezed(words)), `${words}\n${drawn}`);
  }
});

test("Markdown is a table with every step's words", async () => {
  for (const trace of traces) {
    await page.setContent(marked(kuberace(0, "render --format markdown", trace)));
    const cells = await texts("td");
    for (const step of JSON.parse(read(trace)).steps) assert.ok(cells.some((cell) => cell.includes(step.text)), `${step.text}\n${cells}`);
    assert.equal((await texts("b, a, script")).length, 0);
  }
});

test("ITF has every variable in every state, in one of its types", () => {
  for (const trace of traces) {
    const { steps, loop_start: loop } = JSON.parse(read(trace));
    const itf = JSON.parse(kuberace(0, "render --format itf", trace));
    assert.equal(itf.states.length, steps.length + 1);
    assert.equal(itf.loop ?? null, loop);
    itf.states.forEach(({ "#meta": meta, ...state }, index) => {
      assert.equal(meta.index, index);
      assert.deepEqual(Object.keys(state).sort(), [...itf.vars].sort());
      for (const value of Object.values(state)) assert.ok(["boolean", "string"].includes(typeof value) || /^-?\d+$/.test(value["#bigint"]));
      for (const { variable, value } of steps[index - 1]?.changes ?? []) assert.equal(String(state[variable]["#bigint"] ?? state[variable]), value);
    });
  }
});
