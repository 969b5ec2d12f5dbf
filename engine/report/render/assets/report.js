// Steps through the finding that is open, and draws the cluster as it is after that many steps.
"use strict";

/**
 * @typedef {["pod" | "node", name: string, field: string, value: string]} Edit
 * @typedef {{time: string, actor: string, text: string, warning: string, loop: string, kept: boolean, edits: Edit[]}} Step
 * @typedef {{map: number, start: Edit[], steps: Step[], closing: string}} Run
 * @typedef {{name: string, verdict: string, cordoned: boolean, machine: string}} FirstNode
 * @typedef {{name: string, node: string, running: boolean, ready: boolean, terminating: boolean}} FirstPod
 * @typedef {{nodes: FirstNode[], pods: FirstPod[]}} FirstCluster
 * @typedef {Record<string, string>} Fields
 * @typedef {{pod: Map<string, Fields>, node: Map<string, Fields>}} Cluster
 */

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const part = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** @type {{maps: (FirstCluster | null)[], runs: Run[]}} */
const { maps, runs } = JSON.parse(part("#data").textContent);
const findings = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".finding")]);
const whole = /** @type {HTMLInputElement} */ (part("#whole"));
/** @type {Run} */
const noRun = { map: 0, start: [], steps: [], closing: "" };
const mostNamedPods = 40;

let chosen = -1;
let taken = 0;
const run = () => runs[chosen] ?? noRun;

/** @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  for (const child of children) made.append(child);
  return made;
}

// A run has only the fields that it changes. An object that the manifests lack starts as the library's does.
/** @type {(first: FirstCluster, steps: number) => Cluster} */
function clusterAfter(first, steps) {
  /** @type {Cluster} */
  const cluster = {
    node: new Map(first.nodes.map(({ name, verdict, cordoned, machine }) =>
      [name, { verdict, cordoned: String(cordoned), machine }])),
    pod: new Map(first.pods.map(({ name, node, running, ready, terminating }) => [name, {
      node: node || "none", phase: running ? "Running" : "Pending", ready: String(ready),
      deletion: terminating ? "Graceful" : "NotRequested",
    }])),
  };
  /** @type {(kind: "pod" | "node", name: string) => Fields} */
  const fieldsOf = (kind, name) => {
    const fields = cluster[kind].get(name) ?? (kind === "pod" ? { phase: "Absent", node: "none" } : {});
    cluster[kind].set(name, fields);
    return fields;
  };
  // Every node is there from the start, so that the map keeps its shape.
  for (const [kind, name, field, value] of [run().start, ...run().steps.map((step) => step.edits)].flat()) {
    if (kind === "node") fieldsOf("node", name);
    if (kind === "pod" && field === "node" && value !== "none") fieldsOf("node", value);
  }
  for (const [kind, name, field, value] of [run().start, ...run().steps.slice(0, steps).map((step) => step.edits)].flat()) {
    fieldsOf(kind, name)[field] = value;
  }
  return cluster;
}

/** @type {(pod: Fields) => string} */
function stateOf(pod) {
  if ((pod.deletion ?? "NotRequested") !== "NotRequested") return "terminating";
  return pod.phase === "Running" && pod.ready === "false" ? "unready" : pod.phase.toLowerCase();
}

/** @type {(node: Fields) => boolean} */
const isAbsent = (node) => node.registered === "false" || node.machine === "Absent";

/** @type {(node: Fields) => string[]} */
function marksOf(node) {
  /** @type {(prefix: string) => boolean} */
  const has = (prefix) => Object.entries(node).some(([field, value]) => field.startsWith(prefix) && value !== "false" && value !== "none");
  if (isAbsent(node)) return [node.machine === "Booting" ? "starting" : "not in the cluster"];
  return Object.entries({
    failed: node.machine === "Lost", silent: node.machine === "Silent", starting: node.machine === "Booting",
    "shutting down": node.machine === "ShuttingDown", cordoned: has("cordoned"), unreachable: has("unreachable"),
    "tainted for removal": has("removal_taint"), tainted: has("tainted") || has("condition_taints"), "under pressure": has("pressure"),
  }).filter(([, applies]) => applies).map(([mark]) => mark);
}

// The numbers of steps at which it stops: the start, after each step that is shown, and the end.
const stops = () => [0, ...run().steps.flatMap((step, index, all) => (whole.checked || step.kept || index + 1 === all.length ? [index + 1] : []))];
const stopBefore = () => stops().filter((stop) => stop < taken).pop() ?? 0;

/** @type {(first: FirstCluster) => void} */
function drawMap(first) {
  const cluster = clusterAfter(first, taken);
  const before = clusterAfter(first, stopBefore());
  const told = [run().closing, ...run().steps.filter((step, index) => step.kept || index + 1 === taken).map((step) => step.text)];
  const inTheStory = new Set(told.join(" ").split(/[\s{},;:]+/));
  const namesAll = clusterAfter(first, run().steps.length).pod.size <= mostNamedPods;
  /** @type {Map<string, HTMLElement>} */
  const places = new Map(["none", ...cluster.node.keys()].map((name) => [name, element("div", "pods")]));
  for (const [name, pod] of cluster.pod) {
    if (pod.phase === "Absent") continue;
    const was = before.pod.get(name);
    const changed = !was || was.node !== pod.node || stateOf(was) !== stateOf(pod);
    const chip = element("span", `pod ${stateOf(pod)}${changed ? " changed" : ""}`);
    if (namesAll || inTheStory.has(name)) chip.append(name);
    chip.title = `${name}: ${stateOf(pod).replace("unready", "not Ready")}`;
    places.get(pod.node)?.append(chip);
  }
  const cards = [element("section", "node queue", element("h3", "", "Waiting for a node"), places.get("none") ?? "")];
  for (const [name, node] of cluster.node) {
    const marks = marksOf(node).join(", ");
    const card = element("section", `node ${node.verdict ?? ""}`, element("h3", "", name),
      element("p", "", element("span", "verdict", node.verdict ? `drain: ${node.verdict}` : ""), marks), places.get(name) ?? "");
    card.classList.toggle("absent", isAbsent(node));
    card.classList.toggle("changed", marks !== marksOf(before.node.get(name) ?? {}).join(", "));
    cards.push(card);
  }
  part("#map").replaceChildren();
  for (const card of cards) part("#map").append(card);
}

function drawTimeline() {
  const timeline = part(".timeline", findings[chosen]);
  timeline.replaceChildren();
  let folded = 0;
  /** @type {(end: number) => void} */
  const endFold = (end) => {
    if (folded === 0) return;
    const fold = element("button", "fold", folded === 1 ? `step ${end} …` : `steps ${end - folded + 1} to ${end} …`);
    fold.addEventListener("click", () => whole.click());
    timeline.append(fold);
    folded = 0;
  };
  run().steps.forEach((step, index) => {
    const isShown = step.kept || whole.checked;
    if (isShown || step.loop) endFold(index);
    if (step.loop) timeline.append(element("p", "", `${step.loop}:`));
    if (!isShown) {
      ++folded;
      return;
    }
    const row = element("button", "step", element("span", "number", String(index + 1)), element("span", "time", step.time),
      element("span", "actor", step.actor), element("span", "text", step.text), element("span", "warning", step.warning));
    row.dataset.taken = String(index + 1);
    row.addEventListener("click", () => go(index + 1));
    timeline.append(row);
  });
  endFold(run().steps.length);
  timeline.append(element("p", "", run().closing));
}

/** @type {(steps: number) => void} */
function show(steps) {
  taken = Math.max(0, Math.min(steps, run().steps.length));
  const first = maps[run().map];
  const step = run().steps[taken - 1];
  part("aside").hidden = !first;
  part("nav").hidden = chosen < 0;
  part("#said").textContent = step
    ? `Step ${taken} of ${run().steps.length}, ${step.time}: ${step.actor} ${step.text}`
    : "The cluster at the start, with the pods that are modelled.";
  for (const row of document.querySelectorAll(".step")) row.classList.toggle("current", row.getAttribute("data-taken") === String(taken));
  for (const id of ["first", "back"]) part(`#${id}`).setAttribute("aria-disabled", String(taken === 0));
  for (const id of ["next", "last"]) part(`#${id}`).setAttribute("aria-disabled", String(taken === run().steps.length));
  if (first) drawMap(first);
}

/** @type {(steps: number) => void} */
function go(steps) {
  show(steps);
  for (const selector of [".step.current", "#map .changed"]) document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${chosen + 1}/${taken}`);
}

/** @type {(finding: number, steps?: number) => void} */
function choose(finding, steps = 0) {
  chosen = finding in findings ? finding : -1;
  findings.forEach((each, index) => {
    each.open = index === chosen;
    part(".timeline", each).replaceChildren();
  });
  if (chosen >= 0) drawTimeline();
  show(steps);
}

const moves = {
  first: () => go(0),
  back: () => go(stopBefore()),
  next: () => go(stops().find((stop) => stop > taken) ?? taken),
  last: () => go(Infinity),
};
const keys = new Map([["ArrowLeft", moves.back], ["ArrowRight", moves.next]]);

for (const [id, move] of Object.entries(moves)) part(`#${id}`).addEventListener("click", move);
document.addEventListener("keydown", (event) => {
  if (chosen < 0 || !keys.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys.get(event.key)?.();
});
whole.addEventListener("change", () => choose(chosen, taken));
findings.forEach((finding, index) => part("summary", finding).addEventListener("click", (event) => {
  event.preventDefault();
  choose(index === chosen ? -1 : index);
  go(0);
}));

// "#2/5" is the second finding after its fifth step. With no address, the first failure is open.
function followAddress() {
  const [finding, steps] = location.hash.slice(1).split("/").map((number) => Number.parseInt(number, 10) || 0);
  choose(location.hash ? finding - 1 : findings.findIndex((each) => each.classList.contains("bad")), steps);
}
window.addEventListener("hashchange", followAddress);
followAddress();
