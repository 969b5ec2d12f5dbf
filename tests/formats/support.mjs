// These tests hand kuberace's output to the programs that users will: browsers, Mermaid, validators and shells.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

import puppeteer from "puppeteer-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = process.env.KUBERACE ?? path.join(root, "build/kuberace");
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "kuberace-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

export const read = (...parts) => fs.readFileSync(path.resolve(scratch, ...parts), "utf8");

export function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(scratch, name)), { recursive: true });
  fs.writeFileSync(path.join(scratch, name), text);
  return path.join(scratch, name);
}

export function kuberace(status, words, ...more) {
  const outcome = spawnSync(program, [...words.split(" "), ...more], { cwd: scratch, encoding: "utf8" });
  assert.equal(outcome.status, status, `${words} ${more}\n${outcome.stderr}`);
  return outcome.stdout;
}

export const filesIn = (folder) =>
  fs.readdirSync(path.resolve(scratch, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(name) : [name];
  });

// Chromium has no sandbox to offer root, as whom containers run.
export const openBrowser = () => puppeteer.launch({ executablePath: "/usr/bin/chromium", pipe: true, args: ["--no-sandbox"] });

// A script's error fails the test, and each address that is asked for goes into `requests`.
export async function watchedPage(browser, requests) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1400, height: 1000 });
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => assert.fail(error));
  return page;
}

// It is markup of every kind, and must come out as the very same words.
export const awkward = "</script><b id=x>&amp; ]]> --> `code` *a* _b_ [l](u) | #35; %% ; end @all $x$ é";

export function awkwardModel() {
  return write("awkward.kr", `// ${awkward}
var n: 0..2
assume "${awkward}"
controller end { action grow when n < 2 { n += 1\n say "${awkward}" } }
invariant small { n < 2 }
`);
}
