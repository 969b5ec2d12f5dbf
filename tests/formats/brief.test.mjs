import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { filesIn, kuberace, read, root, write } from "./support.mjs";

const stored = (name) => path.join(root, "tests/traces/v1", `${name}.json`);
const brief = (...words) => kuberace(0, "render --brief", ...words);
const wordsIn = (svg) => [...svg.matchAll(/<text [^>]*>([^<]*)</g)].map(([, words]) => words).join(" ");
const heightOf = (svg) => Number(svg.match(/height="(\d+)"/)[1]);

test("every picture in the gallery fits a screen, and accounts for each step", () => {
  const pictures = filesIn(path.join(root, "counterexamples")).filter((file) => file.endsWith(".svg"));
  assert.ok(pictures.length > 30);
  for (const picture of pictures) {
    const svg = read(picture);
    assert.ok(heightOf(svg) < 900, picture);
    assert.match(svg, /class="outcome bad"/, picture);
    const rows = [...svg.matchAll(/data-row=.*\n.*\n.*>(\d+)<|class="change"[^>]*>steps? (\d+)(?: to (\d+))?</g)];
    const shown = rows.flatMap(([, step]) => step ?? []);
    assert.ok(shown.length > 0, picture);
    let next = 1;
    for (const [, step, first, last] of rows) {
      assert.equal(Number(step ?? first), next, picture);
      next = Number(step ?? last ?? first) + 1;
    }
    for (const [, missed] of wordsIn(svg).matchAll(/stale: .*? lacks step (\d+)/g)) assert.ok(shown.includes(missed), picture);
    if (svg.includes("shortest possible")) assert.equal(shown.at(-1), String(next - 1), picture);
  }
});

for (const [picture, ...story] of [
  ["scale-down-race/original.no_pod_on_deleted_node", "binds etl-0", "finds node-a empty", "stale", "deletes node-a"],
  ["restart-count/node-reboot.restart_count_monotonic", "reboots", "restartCount 1", "restartCount 0"],
  ["image-pull-backoff/original.cronjob_runs_latest_template", "creates Job", "applies", "reaches a time", "fails to pull"],
  ["manifest-pitfalls/rollout-deadlock.rollout_completes", "applies", "creates cache-v2-0", "finds no node"],
  ["incidents/c4-packed-nodes-crash/reported.nodes_stay_up", "binds web-0", "chokes node-2", "unreachable", "deletes web-0", "chokes node-1"],
  ["incidents/i01-daemon-crowded-out/reported.daemons_cover_nodes", "launches default-1", "binds web-0", "binds web-1", "finds no node for agent-0"],
  ["incidents/i03-restart-in-mid-drain/reported.pods_get_scheduled", "taints", "restarts"],
  ["incidents/i05-spread-oscillation/reported.node_count_settles", "evicts", "finds no node", "asks the cloud"],
  ["incidents/i13-stale-eviction-timer/reported.tolerant_pods_stay", "unreachable", "Ready again", "deletes db"],
  ["incidents/i20-cronjob-loses-job/late-start.cronjob_lists_its_jobs", "reply will be lost", "creates Job report-b"],
]) {
  test(`the picture of ${picture} tells its story`, () => {
    assert.match(wordsIn(read(root, "counterexamples", `${picture}.svg`)), new RegExp(story.join(".*")));
  });
}

// A deadline forces the heartbeats into the run. They are the same action of the same actor as the step that matters.
const relay = write("relay.kr", `var beats: [0..1]0..3
var armed: bool
var fired: bool
controller clock { action beat(i: 0..1) when beats[i] < 3 after 1s within 1s { beats[i] += 1
  say "beats {i}" } }
controller trigger {
  action arm when beats[1] == 3 && !armed { armed = true
    say "arms" }
  action fire when armed && !fired after 5s { fired = true
    say "fires" }
}
invariant quiet { !fired }
`);

for (const [narrator, command] of [["compiled", "check"], ["evaluated", "simulate"]]) {
  test(`what is kept goes by dependence, in a model that is ${narrator}`, () => {
    kuberace(1, `${command} --reduce off --trace-dir ${narrator}`, relay);
    const trace = `${narrator}/quiet.json`;
    assert.match(kuberace(0, "render", trace), /beats 0/);
    const told = [...brief(trace).matchAll(/^ +\d+ +\+\S+ +\S+ +(.*)/gm)].map(([, text]) => text);
    assert.deepEqual(told, ["beats 1", "beats 1", "beats 1", "arms", "fires"]);
    assert.doesNotMatch(brief(trace), / = (?!true\.)/);
  });
}

test("a blocked schedule is a success only if check agrees", () => {
  const beside = (variant) => {
    kuberace(0, `replay --variant ${variant} --save ${variant}.json`, stored("invariant"));
    return brief(stored("invariant"), `${variant}.json`, "--format", "svg");
  };
  assert.match(beside("taint-sleep-recheck"), /badge good/);
  const refuted = beside("slow-scheduler");
  assert.match(refuted, /NOT FIXED/);
  for (const unproved of [refuted, kuberace(0, "render --format svg slow-scheduler.json"), brief(stored("blocked"), "--format", "svg")]) {
    assert.doesNotMatch(unproved, /class="[^"]*good/);
  }
});

test("runs side by side have their start once, and one number for the step that is refused", () => {
  const text = brief(stored("invariant"), stored("blocked"));
  assert.equal(text.match(/binds etl-0/g).length, 1);
  assert.ok(text.indexOf("binds etl-0") < text.indexOf("VIOLATED"));
  assert.match(text, /step (\d+) cannot happen[^]*x \1 [^]*blocked at step \1\./);
  assert.doesNotMatch(kuberace(0, "render", stored("blocked")), /of the trace's/);
});

test("stored traces open in brief, in every format that has steps", () => {
  const bundles = filesIn(path.join(root, "tests/traces/v1-bundles")).filter((file) => file.endsWith(".json"));
  for (const trace of [...filesIn(path.join(root, "tests/traces/v1")), ...bundles]) {
    assert.ok(heightOf(brief(trace, "--format", "svg")) < 900);
    const [{ actor }] = JSON.parse(read(trace)).steps;
    for (const format of ["text", "markdown", "html"]) assert.ok(brief(trace, "--format", format).includes(actor.split("[")[0]), trace);
  }
  assert.match(brief(stored("loop"), "--format", "mermaid"), /loop These 5 steps[^]*deletes agent-0/);
  kuberace(2, "render --brief --format itf", stored("loop"));
});
