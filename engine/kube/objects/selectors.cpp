#include "kube/objects/selectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>

namespace kr::kube {

Term requiring(const Labels& labels) {
  Term term;
  for (const auto& [key, value] : labels) term.push_back({key, Requirement::Operator::In, {value}});
  return term;
}

std::optional<Term> read_label_selector(const Field& field) {
  if (!field) return {};
  field.allow_only({"matchLabels", "matchExpressions"});
  Term term = requiring(read_labels(field["matchLabels"]));
  for (const Field& item : field["matchExpressions"].items()) {
    std::ignore = item["operator"].one_of({"In", "NotIn", "Exists", "DoesNotExist"});
    term.push_back(read_requirement(item, false));
  }
  return term;
}

bool reads_a_label_of_one_pod(const Requirement& requirement) {
  constexpr std::array<std::string_view, 3> kLabelsOfOnePod{
      "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "batch.kubernetes.io/job-completion-index"};
  return std::ranges::find(kLabelsOfOnePod, requirement.key) != kLabelsOfOnePod.end();
}

std::optional<Term> read_pod_selector(const Field& field, const Reading& reading) {
  std::optional<Term> term = read_label_selector(field);
  for (const Requirement& requirement : term.value_or(Term{})) {
    if (!reads_a_label_of_one_pod(requirement)) continue;
    reading.doubt(field.key_span(),
                  fmt::format("the label {} in {} is not modelled, so no controller gives it to a pod", requirement.key,
                              field.path()),
                  {}, Sway::Places);
  }
  return term;
}

bool meets_all(const Term& requirements, const Labels& labels) {
  return LabelSelector{requirements}.selects({}, labels);
}

std::optional<Amount> read_amount(const Field& field) {
  if (!field) return {};
  const std::string text = field.text();
  if (!text.ends_with('%')) return Amount{field.integer().value_or(0)};
  const std::optional<std::int64_t> percent = parse_integer(text.substr(0, text.size() - 1));
  if (!percent || *percent < 0 || *percent > std::numeric_limits<std::int32_t>::max()) {
    field.fail("bad-value", fmt::format("must be a count or a whole percentage, not '{}'", text));
  }
  return Amount{*percent, true};
}

std::optional<Amount> read_share(const Field& field) {
  const std::optional<Amount> amount = read_amount(field);
  if (amount && amount->percent && amount->value > 100) field.fail("bad-value", "must not be more than 100%");
  return amount;
}

}  // namespace kr::kube
