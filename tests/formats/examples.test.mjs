// Runs the check in each example for a CI service, on a change that is harmless and on one that blocks a drain.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import YAML from "yaml";

import { program, read, root, scratch, write } from "./support.mjs";

const example = (name) => read(root, "docs/examples", name);
const manifest = (name) => read(root, "models/scenarios/manifest-pitfalls", name);

const github = (name) => YAML.parse(example("github-actions.yml")).jobs.gate.steps.find((step) => step.run?.includes(`kuberace ${name}`)).run;
const gitlab = (name) => YAML.parse(example("gitlab-ci.yml"))[`kuberace-${name}`].script.join("\n");

for (const [name, script, reports] of [
  ["github-diff", github("diff"), ["summary.md", "kuberace.sarif"]],
  ["github-review", github("review"), ["summary.md", "kuberace.sarif"]],
  ["gitlab-diff", gitlab("diff"), ["kuberace.xml"]],
  ["gitlab-review", gitlab("review"), ["kuberace.xml"]],
  ["pre-commit", "pre-commit run", []],
]) {
  for (const [status, budget] of [[0, `# A comment.\n${manifest("loose-budget.yaml")}`], [1, manifest("strict-budget.yaml")]]) {
    test(`the example for ${name} exits ${status}`, () => {
      const clone = `${name}-${status}/clone`;
      const home = path.join(scratch, clone, "..");
      const env = { ...process.env, PATH: `${path.dirname(program)}:${process.env.PATH}`, HOME: home, TMPDIR: home, RUNNER_TEMP: home,
                    BASE: "HEAD", CI_MERGE_REQUEST_DIFF_BASE_SHA: "HEAD", GITHUB_STEP_SUMMARY: "summary.md" };
      const shell = (commands) => spawnSync("sh", ["-ec", commands], { cwd: path.join(scratch, clone), env, encoding: "utf8" });
      for (const file of ["nodes.yaml", "web.yaml"]) write(`${clone}/deploy/${file}`, manifest(file));
      write(`${clone}/deploy/budget.yaml`, manifest("loose-budget.yaml"));
      write(`${clone}/.pre-commit-config.yaml`, example("pre-commit-config.yaml"));
      assert.equal(shell("kuberace review deploy --write-baseline kuberace-baseline.yaml").status, 0);
      assert.equal(shell("git init; git add .; git -c user.name=test -c user.email=test commit --message base").status, 0);
      write(`${clone}/deploy/budget.yaml`, budget);

      const outcome = shell(`git add .\n${script}`);
      assert.equal(outcome.status, status, outcome.stdout + outcome.stderr);
      assert.match(outcome.stdout, status === 0 ? /no regression|review passed|Passed/ : /(BROKEN|VIOLATED) drain_completes/);
      for (const report of reports) assert.ok(fs.existsSync(path.join(scratch, clone, report)));
    });
  }
}
