#include <cstdio>

#include "fixture.hpp"
#include "support/program.hpp"

namespace kr::kube::testing {

TEST_CASE("A directory loads everything below it, once", "[kube]") {
  Folder folder;
  folder.write("a.yaml", job("a"));
  folder.write("deep/b.yml", job("b"));
  folder.write("deep/change.kr", "var changed: bool");
  folder.write("empty.yaml", "# nothing\n");
  folder.write("values.json", R"({"replicas": 1})");
  folder.write("notes.txt", "{{{");
  const Subject subject = load_one({.targets = {folder.path(), folder.path("deep/../a.yaml"), folder.path("deep")}});
  CHECK(names(subject, "workloads") == Strings{"a", "b"});
  CHECK(subject.models.size() == 1);
  CHECK(subject.scenario.empty());
  CHECK(mentions(subject.ignored, "empty.yaml:1: empty"));
  CHECK(mentions(subject.ignored, "values.json:1: not a Kubernetes object"));
  CHECK(refusal({.targets = {folder.path("empty.yaml")}}).code == "empty-input");
  CHECK(refusal({.targets = {folder.path("values.json")}}).code == "missing-field");
}

TEST_CASE("A scenario at the top of a directory decides what is loaded, and other targets add to it", "[kube]") {
  Folder folder;
  folder.write("s/scenario.yaml", scenario("manifests: [used.yaml]"));
  folder.write("s/used.yaml", job("used"));
  folder.write("s/broken.yaml", "a: [");
  folder.write("s/unused.kr", "");
  const std::string extra = folder.write("extra.yaml", job("extra"));
  const Subject subject = load_one({.targets = {extra, folder.path(GENERATE("s", "s/", "s/."))}});
  CHECK(subject.scenario == "nightly");
  CHECK(names(subject, "workloads") == Strings{"used", "extra"});
  CHECK(subject.models.empty());
  CHECK(refusal({.targets = {folder.path("s"), folder.write("other.yaml", scenario(""))}}).code == "two-scenarios");
}

TEST_CASE("Linked folders are followed, and entered once", "[kube]") {
  namespace fs = std::filesystem;
  Folder folder;
  folder.write("top/real/a.yaml", job("a"));
  folder.write("outside/B.YAML", job("b"));
  fs::create_directory_symlink("real", folder.path("top/alias"));
  fs::create_directory_symlink("../outside", folder.path("top/linked"));
  fs::create_directory_symlink("../top", folder.path("outside/back"));
  const Subject subject = load_one({.targets = {folder.path("top")}});
  CHECK(names(subject, "workloads") == Strings{"b", "a"});
  CHECK(input(subject, "workloads")[1]["origin"].as<Origin>().file == folder.path("top/real/a.yaml"));
  CHECK(subject.ignored.empty());

  fs::create_directory_symlink("gone", folder.path("top/base"));
  CHECK(load_one({.targets = {folder.path("top")}}).ignored ==
        Strings{folder.path("top/base:1: not loaded, as it is a link that leads nowhere")});
  fs::create_symlink("gone.yaml", folder.path("top/c.yaml"));
  CHECK(refusal({.targets = {folder.path("top")}}).code == "unreadable-file");
}

TEST_CASE("What a folder has that could be a manifest is loaded, named or refused", "[kube]") {
  Folder folder;
  folder.write("a.yaml", job("a"));
  folder.write(".b.yaml", job("b"));
  folder.write(".old/c.yaml", job("c"));
  folder.write("d", job("d"));
  folder.write("e.yaml.j2", "apiVersion: {{ version }}\n");
  folder.write(".github/ci.yml", "on: push\n");
  folder.write("README.md", "Mind the apiVersion: it: matters.\n");
  const auto line = [&](const std::string& name, const std::string& reason) {
    return folder.path(name) + ":1: not loaded, as " + reason;
  };
  const std::string extension = "its name does not end in .yaml, .yml or .json";
  CHECK(load_one({.targets = {folder.path()}}).ignored == Strings{line("d", extension), line("e.yaml.j2", extension),
                                                                  line(".b.yaml", "it is hidden"),
                                                                  line(".old/c.yaml", "it is hidden")});

  for (const char* nearly :
       {"apiversion: v1\nKind: Pod\n", "metadata: {name: p}\nspec: {}\n", R"([{"apiVersion": "v1", "kind": "Pod"}])"}) {
    CAPTURE(nearly);
    const std::string file = folder.write("f.yaml", nearly);
    CHECK(refusal({.targets = {folder.path()}}).span.file->name == file);
  }
}

TEST_CASE("The manifests that a scenario leaves out are named", "[kube]") {
  Folder folder;
  folder.write("scenario.yaml", scenario("manifests: [a.yaml], variants: [{name: one}, "
                                         "{name: two, manifests: [two], events: ['apply:later.yaml']}]"));
  for (const char* name : {"a.yaml", "two/a.yaml", "later.yaml"}) folder.write(name, job("a"));
  folder.write("values.yaml", "replicas: 1\n");
  const std::string forgotten = folder.write("deep/forgotten.yaml", job("forgotten"));
  CHECK(load_one({.targets = {folder.path()}}).ignored ==
        Strings{forgotten + ":1: not loaded, as the scenario does not name it"});
  CHECK(load_one({.targets = {folder.path(), forgotten}}).ignored.empty());
  CHECK(load_one({.targets = {folder.path()}, .events = {"apply:" + forgotten}}).ignored.empty());
}

TEST_CASE("Traces and reports in a folder are not input", "[kube]") {
  Folder folder;
  folder.write("a.yaml", job("a"));
  const auto check = [&](const Strings& options) {
    Strings words{"check", folder.path(), "--fault", "image-pull", "--property", "job_finishes"};
    words.insert(words.end(), options.begin(), options.end());
    return support::run(words);
  };
  const support::Outcome first = check({"--trace-dir", folder.path("traces")});
  REQUIRE(first.status == 1);
  for (const std::string format : {"json", "sarif"}) folder.write(format + ".json", check({"--format", format}).out);
  const std::string trace = folder.path("traces/job_finishes.json");
  folder.write("replayed.json", support::run({"replay", trace, "--format", "json"}).out);
  folder.write("trace.itf.json", support::run({"render", trace, "--format", "itf"}).out);
  CHECK(load_one({.targets = {folder.path()}}).ignored.empty());
  CHECK(refusal({.targets = {trace}}).code == "not-a-manifest");
}

TEST_CASE("A file past the limit is refused before it is read", "[kube]") {
  Folder folder;
  const std::string sparse = folder.write("dump.json", "");
  std::filesystem::resize_file(sparse, kLargestFile + 1);
  CHECK_THAT(refusal({.targets = {sparse}}).message, Catch::EndsWith("the limit of 1024 MiB"));
  CHECK(names(load_text(job("a") + "#" + std::string(kLargestModel, ' ')), "workloads") == Strings{"a"});
}

TEST_CASE("Standard input is read once, for every variant", "[kube]") {
  Folder folder;
  const std::string piped = folder.write("piped", job("etl"));
  REQUIRE(std::freopen(piped.c_str(), "rb", stdin) != nullptr);
  const std::string file = folder.write("s.yaml", scenario("variants: [{name: a}, {name: b}]"));
  const auto subjects = load({.targets = {file, "-", "-"}, .every_variant = true}, Files());
  CHECK(input(subjects.at(1), "workloads")[0]["origin"].as<Origin>().file == "<stdin>");
}

TEST_CASE("Options that models alone cannot honour are errors", "[kube]") {
  Folder folder;
  const std::string model = folder.write("lock.kr", "var held: bool\n");
  const Subject subject = load_one({.targets = {model}});
  CHECK_FALSE(subject.has_manifests);
  CHECK(inputs_of(subject).empty());
  CHECK(refusal({.targets = {model}, .kubernetes = "1.30"}).code == "unusable-option");
  CHECK(refusal({.targets = {model}, .autoscaler = "1.30"}).code == "unusable-option");
  CHECK(refusal({.targets = {model}, .faults = {"image-pull"}}).code == "unusable-option");
  CHECK(refusal({.targets = {model}, .events = {"apply:" + folder.write("a.yaml", job("a"))}}).code ==
        "unusable-option");
  CHECK(refusal({.targets = {model}, .variant = "a"}).code == "unusable-option");
}

TEST_CASE("Bundled scenarios are listed, loaded by name and suggested", "[kube]") {
  Folder library;
  library.write("properties/none.kr", "");
  library.write("models/scenarios/nightly-sample/jobs/etl.yaml", job("etl"));
  library.write("models/scenarios/nightly-sample/change.kr", "var changed: bool");
  library.write(
      "models/scenarios/nightly-sample/scenario.yaml",
      scenario("description: All, manifests: [jobs], models: [change.kr], variants: [{name: a, description: A}]"));
  const Files files(library.path());

  const Subject subject = load({.targets = {"nightly-sample"}}, files).at(0);
  CHECK(subject.models == std::vector<Path>{{"models/scenarios/nightly-sample/change.kr", true}});
  CHECK(names(subject, "workloads") == Strings{"etl"});
  CHECK(refusal_of([&] { load({.targets = {"nightly-simple"}}, files); }).hint == "did you mean 'nightly-sample'?");

  const std::vector<ScenarioSummary> summaries = bundled_scenarios(files);
  const auto summary = std::ranges::find(summaries, "nightly-sample", &ScenarioSummary::name);
  REQUIRE(summary != summaries.end());
  CHECK(summary->description == "All");
  CHECK(summary->variants.at(0).description == "A");
}

TEST_CASE("Options beat the variant, which beats the scenario, which beats flags", "[kube]") {
  Folder folder;
  folder.write("a.yaml", job("a") + autoscaler("--node-delete-delay-after-taint=1s, --max-drain-parallelism=2"));
  folder.write("b.yaml", job("b"));
  const std::string file = folder.write("s.yaml", scenario(R"(
    manifests: [a.yaml], kubernetes: 1.20, set: {delay: 2s, lag: 1s}, properties: [p], faults: [],
    expect: {p: holds, q: holds},
    variants: [{name: plain},
               {name: changed, manifests: [b.yaml], kubernetes: v1.32.1, set: {delay: 3s},
                expect: {p: violated, r: {worst_case: 5}}}])"));

  const std::vector<Subject> all = load({.targets = {file}, .every_variant = true}, Files());
  REQUIRE(all.size() == 2);
  CHECK(input(all[0], "kubernetes_release").number() == 1020);
  CHECK(all[0].settings.at("delay").text == "2s");
  CHECK(all[0].settings.at("max_drain_parallelism").text == "2");
  CHECK(names(all[1], "workloads") == Strings{"b"});
  CHECK(input(all[1], "kubernetes_release").number() == 1032);
  CHECK(all[1].settings.at("delay").text == "3s");
  CHECK(all[1].settings.at("lag").text == "1s");
  CHECK(all[1].properties == Strings{"p"});
  REQUIRE(all[1].expectations.size() == 3);
  CHECK(all[1].expectations[0].verdict == "violated");
  CHECK(all[1].expectations[1].verdict == "holds");
  CHECK(all[1].expectations[2].worst_case == 5);

  CHECK(load_one({.targets = {file}}).variant == "plain");
  const Subject chosen = load_one({.targets = {file},
                                   .variant = "changed",
                                   .settings = {{"delay", {"4s"}}},
                                   .properties = {"q"},
                                   .kubernetes = "1.18"});
  CHECK(chosen.settings.at("delay").text == "4s");
  CHECK(chosen.properties == Strings{"q"});
  CHECK(input(chosen, "kubernetes_release").number() == 1018);
  CHECK(refusal({.targets = {file}, .variant = "chagned"}).hint == "did you mean 'changed'?");
}

TEST_CASE("A worst case may be a duration, or unbounded", "[kube]") {
  const Subject subject =
      load_text(scenario("expect: {a: {worst_case: 11m50s}, b: {worst_case: unbounded}}") + job("j"));
  CHECK(subject.expectations.at(0).worst_case == 710'000);
  CHECK(subject.expectations.at(1).worst_case == kNoWorstCase);
}

TEST_CASE("Mistakes in a scenario are refused where they are written", "[kube]") {
  const auto [text, code, hint] = GENERATE(table<std::string, std::string, std::string>({
      {scenario("manifest: []"), "unknown-key", "'manifests'"},
      {scenario("variants: [{name: a}, {name: b, sett: {}}]"), "unknown-key", "'set'"},
      {scenario("variants: [{name: a}, {name: a}]"), "duplicate-variant", ""},
      {scenario("variants: [{name: ../a}]"), "bad-value", ""},
      {scenario("variants: [{}]"), "missing-field", ""},
      {scenario("expect: {p: hold}"), "bad-value", "'holds'"},
      {scenario("set: {delay: [1]}"), "wrong-type", ""},
      {scenario("kubernetes: 1.2"), "bad-release", ""},
      {scenario("expect: {p: {worst_case: -1}}"), "bad-value", ""},
      {scenario("waive: [[p]]"), "wrong-type", ""},
      {scenario("faults: [node-los]"), "unknown-fault", "node-loss"},
      {scenario("faults: [image-pul]"), "unknown-fault", "'image-pull'"},
      {scenario("events: ['drain:']"), "bad-event", "drain:NODE"},
      {scenario("events: ['aply:a.yaml']"), "unknown-event", "'apply'"},
      {scenario("events: [apply]"), "bad-event", "apply:FILE"},
      {scenario("events: ['apply:gone.yaml']"), "unreadable-file", ""},
      {scenario("manifests: [gone.yaml]"), "unreadable-file", ""},
      {scenario("models: [gone.kr]"), "unreadable-file", ""},
      {"apiVersion: kuberace/v2\nkind: Scenario\n", "bad-value", "'kuberace/v1'"},
      {"apiVersion: kuberace/v1\nkind: Senario\n", "bad-value", "'Scenario'"},
  }));
  CAPTURE(text);
  const Diagnostic error = text_refusal(text + job("etl"));
  CHECK(error.code == code);
  CHECK(error.span.line > 0);
  CHECK_THAT(error.hint, Catch::Contains(hint));
}

}  // namespace kr::kube::testing
