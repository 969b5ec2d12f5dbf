#include "driver/gate/causes.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "driver/gate/questions.hpp"

namespace kr::gate {
namespace {

// What someone is waiting for says more than the pod that holds it up.
constexpr std::array<std::string_view, 5> kTellingProperties{"drain_completes", "hooks_finish", "rollout_completes",
                                                             "no_pod_churn", "replicas_converge"};

auto precedence(const Finding& finding) {
  const check::PropertyResult& property = finding.property;
  return std::tuple(finding.run().waived, property.is_advice, std::ranges::find(kQuestions, property.question),
                    std::ranges::find(kTellingProperties, property.name));
}

bool share_a_remedy(const Advice& a, const Advice& b) {
  const auto are_alike = [](const Correction& x, const Correction& y) {
    return x.field == y.field && x.value == y.value;
  };
  return std::ranges::any_of(a.remedies, [&](const Remedy& one) {
    return std::ranges::any_of(
        b.remedies, [&](const Remedy& other) { return std::ranges::equal(one.changes, other.changes, are_alike); });
  });
}

bool hangs(const Finding& finding) { return finding.run().loop_start.has_value(); }

bool have_one_cause(const Finding& lead, const Finding& other) {
  if (lead.run().waived != other.run().waived || !lead.object || !other.object) return false;
  const Advice& advice = lead.run().advice;
  if (share_a_remedy(advice, other.run().advice)) return true;
  const std::string& question = lead.property.question;
  if (!is_same_object(lead.object, other.object) ||
      (question != kInstall && kin_of(question) != kin_of(other.property.question)))
    return false;
  const bool are_mended_apart = !advice.remedies.empty() && !other.run().advice.remedies.empty();
  return lead.property.name == other.property.name || (hangs(lead) && hangs(other) && !are_mended_apart);
}

}  // namespace

std::vector<std::string> fields_behind(const trace::Timeline& run) {
  std::set<std::string> fields;
  for (const Citation& cause : run.advice.causes)
    fields.insert(cause.object.kind + (cause.path.empty() ? "" : ' ' + cause.path));
  return {fields.begin(), fields.end()};
}

bool are_other_causes(const std::vector<std::string>& known, const std::vector<std::string>& found) {
  return !known.empty() && !found.empty() && std::ranges::find_first_of(known, found) == known.end();
}

std::vector<Cause> causes_of(const std::vector<Finding>& findings) {
  std::vector<size_t> order(findings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return precedence(findings[index]); });
  std::vector<Cause> causes;
  for (const size_t index : order) {
    const auto known = std::ranges::find_if(causes, [&](const Cause& cause) {
      return std::ranges::any_of(cause,
                                 [&](size_t member) { return have_one_cause(findings[member], findings[index]); });
    });
    (known == causes.end() ? causes.emplace_back() : *known).push_back(index);
  }
  return causes;
}

}  // namespace kr::gate
