#include "kube/objects/workloads/failure_policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <limits>

#include "kube/objects/pods/pod_template.hpp"

namespace kr::kube {
namespace {

constexpr size_t kMostRules = 20;
constexpr std::int64_t kLargestExitCode = 255;
// Every pod has these. Any other takes a controller that is not in the input.
constexpr std::array<std::string_view, 5> kUsualConditions{"ContainersReady", "Initialized",
                                                           "PodReadyToStartContainers", "PodScheduled", "Ready"};

using ExitCodes = std::bitset<kLargestExitCode + 1>;

struct FailureRule {
  Response response = Response::Count;
  bool on_disruption = false;
  ExitCodes exit_codes{};   // Never 0: a container that succeeded matches no rule.
  std::string container{};  // Empty for any.
};

ExitCodes read_exit_codes(const Field& requirement) {
  const bool wanted = requirement["operator"].required().one_of({"In", "NotIn"}) == "In";
  const std::vector<Field> values = requirement["values"].items();
  if (values.empty() || std::ssize(values) > kLargestExitCode) {
    requirement["values"].fail("bad-value", fmt::format("must list from 1 to {} exit codes", kLargestExitCode));
  }
  ExitCodes listed;
  std::optional<std::int64_t> previous;
  for (const Field& value : values) {
    const std::int64_t code = value.required().integer(std::numeric_limits<std::int32_t>::min()).value_or(0);
    if (code == 0 && wanted) value.fail("bad-value", "must not be 0 with the operator In");
    if (previous >= code) value.fail("bad-value", "must be greater than the exit code before it");
    previous = code;
    if (code > 0 && code <= kLargestExitCode) listed.set(code);
  }
  return (wanted ? listed : ~listed).reset(0);
}

bool matches_disruption(const Field& patterns, const Reading& reading) {
  if (patterns.items().size() > kMostRules) {
    patterns.fail("bad-value", fmt::format("must have at most {} conditions", kMostRules));
  }
  bool matches = false;
  for (const Field& pattern : patterns.items()) {
    reading.ignore_all_but(pattern, {"type", "status"});
    const std::string type = pattern["type"].required().text();
    const std::string status =
        pattern["status"].empty() ? "True" : pattern["status"].one_of({"True", "False", "Unknown"});
    if (type == "DisruptionTarget" && status == "True") {
      matches = true;
      continue;
    }
    const std::string remark =
        fmt::format("the pod condition {}={} is not modelled, so it never matches", type, status);
    if (std::ranges::count(kUsualConditions, type) > 0) {
      reading.doubt(pattern.span(), remark);
    } else {
      reading.ignore(pattern.span(), remark);
    }
  }
  return matches;
}

Response read_response(const Field& action, const Field& job_spec) {
  const std::string name = action.required().one_of({"Count", "Ignore", "FailJob", "FailIndex"});
  if (name == "Ignore") return Response::Ignore;
  if (name == "FailJob") return Response::FailJob;
  if (name == "Count") return Response::Count;
  if (!job_spec["backoffLimitPerIndex"]) action.fail("bad-value", "can be FailIndex only with backoffLimitPerIndex");
  return Response::FailIndex;
}

FailureRule read_failure_rule(const Field& field, const Field& job_spec, const std::vector<std::string>& containers,
                              const Reading& reading) {
  reading.ignore_all_but(field, {"action", "onExitCodes", "onPodConditions"});
  const Response response = read_response(field["action"], job_spec);
  const Field exits = field["onExitCodes"];
  const Field conditions = field["onPodConditions"];
  if (static_cast<bool>(exits) != conditions.empty()) {
    field.fail("bad-value", "must have either onExitCodes or onPodConditions, and not both");
  }
  if (!exits) return {.response = response, .on_disruption = matches_disruption(conditions, reading)};
  reading.ignore_all_but(exits, {"containerName", "operator", "values"});
  return {.response = response,
          .exit_codes = read_exit_codes(exits),
          .container = exits["containerName"].one_of(containers)};
}

}  // namespace

Responses read_responses(const std::vector<Field>& rules, const Field& job_spec, const Reading& reading) {
  if (rules.size() > kMostRules) {
    rules[kMostRules].fail("bad-value", fmt::format("is one too many: there can be at most {} rules", kMostRules));
  }
  std::vector<std::string> containers;
  for (const Field& container : all_containers(job_spec["template"]["spec"])) {
    containers.push_back(container["name"].text());
  }
  std::vector<FailureRule> parsed;
  parsed.reserve(rules.size());
  for (const Field& rule : rules) parsed.push_back(read_failure_rule(rule, job_spec, containers, reading));

  const auto respond = [&](bool disrupted, const std::string& container, std::int64_t code) {
    const auto first = std::ranges::find_if(parsed, [&](const FailureRule& rule) {
      return (disrupted && rule.on_disruption) ||
             (rule.exit_codes[code] && (rule.container.empty() || rule.container == container));
    });
    return first == parsed.end() ? Response::Count : first->response;
  };
  Responses responses{.plain = {respond(false, "", 0)}, .disrupted = {respond(true, "", 0)}};
  // One failed container at a time is enough: a rule that wins when several fail also wins when only its own does.
  for (const std::string& container : containers) {
    for (std::int64_t code = 1; code <= kLargestExitCode; ++code) {
      responses.crashed.insert(respond(false, container, code));
      responses.both.insert(respond(true, container, code));
    }
  }
  return responses;
}

}  // namespace kr::kube
