// Steps through the lines of the picture. Position 0 is the start, and position n is just after line n.
"use strict";

/**
 * @typedef {[variable: string, value: string]} Change
 * @typedef {{said: string, warning: string, taken: number, opens_loop: boolean}} Row
 * @typedef {{state: Change[], changes: Change[][], rows: Row[]}} Trace
 */

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const part = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** @type {{lines: (number | null)[][], traces: Trace[]}} */
const { lines, traces } = JSON.parse(part("#data").textContent);
const panels = document.querySelectorAll(".panel");
const sections = document.querySelectorAll("aside section");
const end = lines.length;
// Several runs need not loop alike, so only a single one goes round again.
const loopLine = traces.length === 1 ? traces[0].rows.findIndex((row) => row.opens_loop) : -1;

let position = 0;
let round = 1;

/** @type {(tag: string, text: string) => HTMLElement} */
function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

// The last row that a trace has reached, or -1.
/** @type {(column: number, at: number) => number} */
function rowAt(column, at) {
  const line = lines.slice(0, at).reverse().find((rows) => rows[column] !== null);
  return line?.[column] ?? -1;
}

// Hidden steps count too: each with the next row that is shown, or with the last.
/** @type {(trace: Trace, row: number) => Map<string, string>} */
function stateAt(trace, row) {
  const state = new Map(trace.state);
  let taken = row < 0 ? 0 : trace.rows[row].taken;
  if (row >= 0 && row === trace.rows.length - 1) taken = trace.changes.length;
  for (const changes of trace.changes.slice(0, taken)) {
    for (const [variable, value] of changes) state.set(variable, value);
  }
  return state;
}

/** @type {(variable: string, value: string, earlier: string) => HTMLElement} */
function stateRow(variable, value, earlier) {
  const row = document.createElement("tr");
  const cell = document.createElement("td");
  if (earlier !== value) {
    row.className = "changed";
    cell.append(element("del", earlier), " ");
  }
  cell.append(element("span", value));
  row.append(element("th", variable), cell);
  return row;
}

/** @type {(trace: Trace, column: number) => void} */
function showTrace(trace, column) {
  const row = rowAt(column, position);
  const moved = position > 0 && lines[position - 1][column] !== null;
  const earlier = stateAt(trace, moved ? row - 1 : row);
  const section = sections[column];
  part(".said", section).textContent = row < 0 ? "The start." : trace.rows[row].said;
  part(".warning", section).textContent = row < 0 ? "" : trace.rows[row].warning;
  part("tbody", section).replaceChildren(
    ...[...stateAt(trace, row)].map(([variable, value]) => stateRow(variable, value, earlier.get(variable) ?? value)));
  for (const card of panels[column].querySelectorAll(".step")) {
    const own = Number(card.getAttribute("data-row"));
    card.classList.toggle("current", moved && own === row);
    card.classList.toggle("ahead", position > 0 && round === 1 && own > row);
  }
  for (const outcome of panels[column].querySelectorAll(".outcome")) {
    outcome.classList.toggle("ahead", position > 0 && round === 1 && row < trace.rows.length - 1);
  }
}

/** @type {(at: number, inRound?: number) => void} */
function show(at, inRound = 1) {
  position = Math.max(0, Math.min(end, at));
  round = inRound;
  traces.forEach(showTrace);
  const where = position === 0 ? "Start" : `${position} of ${end}`;
  part("#position").textContent = round === 1 ? where : `${where}, round ${round}`;
  const stuck = { first: position === 0, back: position === 0, next: position === end && loopLine < 0, last: position === end };
  for (const [id, is] of Object.entries(stuck)) part(`#${id}`).setAttribute("aria-disabled", String(is));
  for (const selector of [".current", ".changed"]) {
    const found = document.querySelector(selector);
    if (found) found.scrollIntoView({ block: "nearest" });
  }
}

/** @type {(at: number, inRound?: number) => void} */
function go(at, inRound) {
  show(at, inRound);
  history.replaceState(null, "", `#${position}`);
}

const moves = {
  first: () => go(0),
  back: () => (round > 1 && position === loopLine + 1 ? go(end, round - 1) : go(position - 1, round)),
  next: () => (position === end && loopLine >= 0 ? go(loopLine + 1, round + 1) : go(position + 1, round)),
  last: () => go(end),
};
const keys = new Map([["Home", moves.first], ["ArrowLeft", moves.back], ["ArrowRight", moves.next], ["End", moves.last]]);

for (const [id, move] of Object.entries(moves)) part(`#${id}`).addEventListener("click", move);
document.addEventListener("keydown", (event) => {
  if (!keys.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys.get(event.key)?.();
});
panels.forEach((panel, column) => {
  for (const card of panel.querySelectorAll(".step")) {
    card.addEventListener("click", () => go(lines.findIndex((rows) => rows[column] === Number(card.getAttribute("data-row"))) + 1));
  }
});

const followAddress = () => show(Number.parseInt(location.hash.slice(1), 10) || 0);
window.addEventListener("hashchange", followAddress);
followAddress();
