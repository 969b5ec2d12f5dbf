// Holds the library to what real control planes did. The rows are in table/; see docs/control-plane.md.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <set>
#include <sstream>

#include "kube/yaml/field.hpp"
#include "support/program.hpp"

namespace support {
namespace {

using kr::kube::Field;

constexpr const char* kControlPlane = SOURCE_ROOT "/tests/control_plane";

struct Row {
  std::string origin;
  Words cases;
  Words releases;
  std::string observed;
  Words observers;
  std::string options;
  Words settings;
  std::map<std::string, std::string> verdicts;
  std::map<std::string, int> worst_cases;
  bool may_reach_a_limit = false;
};

Row read_row(const Field& mapping) {
  Row row;
  row.origin = kr::kube::place(mapping.span());
  for (const Field& value : mapping.members()) {
    const std::string& key = value.key();
    if (key == "cases") {
      row.cases = value.texts();
    } else if (key == "releases") {
      row.releases = value.texts();
    } else if (key == "observed") {
      row.observed = value.text();
    } else if (key == "observers") {
      row.observers = value.texts();
    } else if (key == "options") {
      row.options = value.text();
    } else if (key == "set") {
      row.settings = split(value.text());
    } else if (key == "holds" || key == "violated" || key == "inconclusive") {
      for (const std::string& property : value.texts()) row.verdicts[property] = key;
    } else if (key == "worst_case") {
      for (const Field& count : value.members()) row.worst_cases[count.key()] = std::stoi(count.text());
    } else if (key == "scope") {
      row.may_reach_a_limit = true;
    } else {
      FAIL(row.origin << " has the unknown key " << key);
    }
  }
  INFO(row.origin);
  REQUIRE_FALSE((row.cases.empty() || row.releases.empty() || row.observed.empty() || row.verdicts.empty()));
  return row;
}

std::vector<Row> read_table(const std::string& name) {
  const std::string text = read_file(fmt::format("{}/table/{}", kControlPlane, name));
  std::vector<Row> rows;
  for (const Field& item : kr::kube::documents_in({name, text}).at(0).items()) rows.push_back(read_row(item));
  return rows;
}

std::string substitute(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Words command_for(const Row& row, const std::string& name, const std::string& release, Folder& scratch) {
  const std::string manifests = fmt::format("{}/cases/{}.yaml", kControlPlane, name);
  const std::string update = scratch.write("v2.yaml", substitute(read_file(manifests), "app:v1", "app:v2"));
  Words command{"check", manifests};
  for (const std::string& observer : row.observers) {
    command.push_back(fmt::format("{}/observers/{}.kr", kControlPlane, observer));
  }
  for (const std::string& word : split(row.options)) {
    command.push_back(
        substitute(substitute(substitute(word, "$case", name), "$update", update), "$here", kControlPlane));
  }

  for (const std::string& setting : row.settings) command = command + Words{"--set", setting};
  for (const auto& [property, verdict] : row.verdicts) command = command + Words{"--property", property};
  return command + Words{"--kubernetes", release, "--remedies", "off", "--format", "json"};
}

void check_row(const Row& row, const std::string& name, const std::string& release) {
  Folder scratch;
  const Words command = command_for(row, name, release, scratch);
  const Outcome outcome = run(command);
  INFO(fmt::format("{}: {}\nkuberace {}\n{}", row.origin, row.observed, fmt::join(command, " "), outcome.err));
  REQUIRE_FALSE(outcome.out.empty());
  const Json report = Json::parse(outcome.out);
  for (const auto& [property, verdict] : row.verdicts) {
    INFO(property);
    CHECK(property_in(report, property).at("verdict") == verdict);
    CHECK(property_in(report, property).at("vacuous") == false);
  }
  for (const auto& [property, count] : row.worst_cases) CHECK(property_in(report, property).at("worst_case") == count);
  if (!row.may_reach_a_limit) CHECK(report.at("limits_reached") == Json::array());
}

void check_table(const std::string& table) {
  for (const Row& row : read_table(table)) {
    for (const std::string& name : row.cases) {
      for (const std::string& release : row.releases) check_row(row, name, release);
    }
  }
}

TEST_CASE("every control-plane case has a row for each release that it was run on", "[control-plane]") {
  // There is nothing to agree with. All but the first use a field that 1.18 lacks.
  const std::set<std::string> never_run_on_1_18{"1-job-parallel7", "1-job-ignore-disruption", "1-job-replace-failed",
                                                "6-unready-always-allow"};
  constexpr int kLastGroupOn118 = 8;
  const std::filesystem::path root = kControlPlane;
  std::set<std::string> wanted;
  for (const auto& file : std::filesystem::directory_iterator(root / "cases")) {
    const std::string name = file.path().stem();
    wanted.insert(name + " on 1.34");
    if (std::stoi(name) <= kLastGroupOn118 && !never_run_on_1_18.contains(name)) wanted.insert(name + " on 1.18");
  }
  std::set<std::string> covered;
  for (const auto& file : std::filesystem::directory_iterator(root / "table")) {
    for (const Row& row : read_table(file.path().filename())) {
      for (const std::string& name : row.cases) {
        for (const std::string& release : row.releases) covered.insert(fmt::format("{} on {}", name, release));
      }
    }
  }
  Words unmatched;
  std::ranges::set_symmetric_difference(wanted, covered, std::back_inserter(unmatched));
  CAPTURE(unmatched);
  CHECK(unmatched.empty());
}

TEST_CASE("Slow: pinned Jobs do as on a real control plane", "[control-plane]") { check_table("1-pinned-jobs.yaml"); }

TEST_CASE("pinned pods do as on a real control plane", "[control-plane]") { check_table("2-pinned-pods.yaml"); }

TEST_CASE("Slow: tolerations do as on a real control plane", "[control-plane]") { check_table("3-tolerations.yaml"); }

TEST_CASE("Slow: stuck CronJobs do as on a real control plane", "[control-plane]") { check_table("4-cronjobs.yaml"); }

TEST_CASE("bindings and deleted Nodes do as on a real control plane", "[control-plane]") {
  check_table("5-bindings-and-nodes.yaml");
}

TEST_CASE("budgets do as on a real control plane", "[control-plane]") { check_table("6-budgets.yaml"); }

TEST_CASE("Slow: back-off limits do as on a real control plane", "[control-plane]") {
  check_table("7-backoff-limits.yaml");
}

TEST_CASE("the scheduler races as on a real control plane", "[control-plane]") { check_table("8-scheduler-race.yaml"); }

TEST_CASE("quotas and webhooks do as on a real control plane", "[control-plane]") {
  check_table("9-quotas-and-webhooks.yaml");
}

TEST_CASE("volumes do as on a real control plane", "[control-plane]") { check_table("10-volumes.yaml"); }

TEST_CASE("endpoints do as on a real control plane", "[control-plane]") { check_table("11-endpoints.yaml"); }

// The first line has the Nodes, and each other a namespace with one Deployment. See scripts/compare-setups.py.
TEST_CASE("Slow: random set-ups stop the pods that a real control plane stopped", "[control-plane]") {
  constexpr size_t kBatch = 10;
  std::istringstream file(read_file(fmt::format("{}/setups.jsonl", kControlPlane)));
  std::vector<Json> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(Json::parse(line));
  REQUIRE(lines.size() > kBatch);
  for (size_t first = 1; first < lines.size(); first += kBatch) {
    Json items = lines.front();
    std::set<std::string> stopped;
    for (size_t index = first; index < std::min(first + kBatch, lines.size()); ++index) {
      const Json& objects = lines[index].at("objects");
      items.insert(items.end(), objects.begin(), objects.end());
      if (!lines[index].at("trouble").get<std::string>().empty())
        stopped.insert(objects.front().at("metadata").at("name").get<std::string>());
    }
    INFO("from line " << first + 1);
    const Json list{{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}};
    const Json report = report_of(split("check - --self-contained --property replicas_converge"),
                                  stopped.empty() ? 0 : 1, {.input = list.dump()});
    const Json property = property_in(report, "replicas_converge");
    std::set<std::string> blamed;
    for (const Json& offender : property.at("offenders")) blamed.insert(offender.at("namespace").get<std::string>());
    CHECK(blamed == stopped);
    CHECK(property.at("undecided") == Json::array());
  }
}

TEST_CASE("Slow: a change to an object is refused just when a real API server refuses it", "[control-plane]") {
  const std::string beside = fmt::format("{}/refusals/beside.yaml", kControlPlane);
  const std::string rollout = substitute(read_file(beside), "app:1", "app:2");
  const std::string table = read_file(fmt::format("{}/refusals/updates.yaml", kControlPlane));
  for (const Field& entry : kr::kube::documents_in({"updates.yaml", table}).at(0).items()) {
    Folder scratch;
    const std::string original = entry["original"].text();
    for (const std::string answer : {"refused", "accepted"}) {
      for (const Field& change : entry[answer].items()) {
        const Words texts = change.texts();
        std::string changed = original;
        changed.replace(changed.find(texts.at(0)), texts.at(0).size(), texts.at(1));
        const std::string update = scratch.write("update.yaml", fmt::format("{}---\n{}", changed, rollout));
        const Outcome outcome = run({"check", scratch.write("original.yaml", original), beside, "--event",
                                     "apply:" + update, "--max-states", "1", "--remedies", "off"});
        INFO(kr::kube::place(change.span()) << "\n" << outcome.err);
        CHECK((outcome.err.find("error[bad-event]") != std::string::npos) == (answer == "refused"));
        CHECK((outcome.status == 2) == (answer == "refused"));
      }
    }
  }
}

}  // namespace
}  // namespace support
