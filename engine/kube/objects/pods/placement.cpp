#include "kube/objects/pods/placement.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;

std::string read_effect(const Field& field) { return field.one_of({"NoSchedule", "NoExecute", "PreferNoSchedule"}); }

// Gte or Lte, which only a NodePool may have.
Requirement read_inclusive_bound(const Field& field) {
  const std::string name = field["operator"].text();
  const std::vector<std::string> values = field["values"].texts();
  const std::int64_t bound = values.size() == 1 ? parse_integer(values.front()).value_or(-1) : -1;
  if (bound < 0 || bound == std::numeric_limits<std::int64_t>::max())
    field["values"].fail("bad-value", "must be one whole number for " + name);
  if (name == "Gte") return {field["key"].text(), Operator::Gt, {std::to_string(bound - 1)}};
  return {field["key"].text(), Operator::Lt, {std::to_string(bound + 1)}};
}

}  // namespace

bool Requirement::accepts(const std::optional<std::string>& value) const {
  switch (relation) {
    case Operator::In: return value && values.contains(*value);
    case Operator::NotIn: return !value || !values.contains(*value);
    case Operator::Exists: return value.has_value();
    case Operator::DoesNotExist: return !value;
    case Operator::Gt:
    case Operator::Lt: break;
  }
  const std::optional<std::int64_t> number = parse_integer(value.value_or(""));
  // The API server takes a bound that is no number, and the scheduler then finds no node for the term.
  const std::optional<std::int64_t> bound = parse_integer(*values.begin());
  return number && bound && (relation == Operator::Gt ? *number > *bound : *number < *bound);
}

bool NodeSelector::selects(const std::string& node_name, const Labels& labels) const {
  const auto meets = [&](const Term& term) {
    return std::ranges::all_of(term, [&](const Requirement& requirement) {
      if (requirement.on_node_name) return requirement.accepts(node_name);
      const auto label = labels.find(requirement.key);
      return label == labels.end() ? requirement.accepts({}) : requirement.accepts(label->second);
    });
  };
  return meets(always) && std::ranges::any_of(alternatives, meets);
}

bool Toleration::tolerates(const Taint& taint) const {
  return (effect.empty() || effect == taint.effect) && (key.empty() || key == taint.key) &&
         (any_value || value == taint.value);
}

Labels read_labels(const Field& mapping) {
  Labels labels;
  for (const Field& label : mapping.members()) labels[label.key()] = label.rendered_text();
  return labels;
}

Requirement read_requirement(const Field& field, bool on_node_name, std::vector<std::string> further_keys) {
  const std::vector<std::string> names{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};  // In Operator's order.
  further_keys.insert(further_keys.end(), {"key", "operator", "values"});
  field.allow_only(further_keys);
  const Field key = field["key"].required();
  if (const std::string given = field["operator"].text(); given == "Gte" || given == "Lte")
    return read_inclusive_bound(field);
  const std::string name = field["operator"].required().one_of(names);
  const std::vector<std::string> values = field["values"].texts();
  const auto relation = static_cast<Operator>(std::ranges::find(names, name) - names.begin());
  if (relation == Operator::In || relation == Operator::NotIn) {
    if (values.empty()) field["values"].fail("bad-value", "must not be empty for " + name);
  } else if (relation == Operator::Gt || relation == Operator::Lt) {
    if (values.size() != 1) field["values"].fail("bad-value", "must be one whole number for " + name);
  } else if (!values.empty()) {
    field["values"].fail("bad-value", "must be empty for " + name);
  }
  return {on_node_name ? key.one_of({"metadata.name"}) : key.text(),
          relation,
          {values.begin(), values.end()},
          on_node_name};
}

Term read_node_term(const Field& field) {
  field.allow_only({"matchExpressions", "matchFields"});
  Term term;
  for (const Field& item : field["matchExpressions"].items()) term.push_back(read_requirement(item, false));
  for (const Field& item : field["matchFields"].items()) term.push_back(read_requirement(item, true));
  return term;
}

std::vector<Term> read_node_terms(const Field& required) {
  if (!required) return {Term{}};
  const Field terms = required["nodeSelectorTerms"];
  if (terms.empty()) terms.fail("missing-field", "needs at least one term");
  std::vector<Term> alternatives;
  for (const Field& field : terms.items()) {
    // The scheduler lets an empty term match no node.
    if (Term term = read_node_term(field); !term.empty()) alternatives.push_back(std::move(term));
  }
  return alternatives;
}

NodeSelector read_node_selector(const Field& pod_spec) {
  NodeSelector selector{.alternatives = read_node_terms(pod_spec["affinity"]["nodeAffinity"][kRequiredTerms])};
  for (const auto& [key, value] : read_labels(pod_spec["nodeSelector"])) {
    selector.always.push_back({key, Operator::In, {value}});
  }
  return selector;
}

std::vector<Taint> read_taints(const Field& list) {
  std::vector<Taint> taints;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Field& field : list.items()) {
    field.allow_only({"key", "value", "effect", "timeAdded"});
    Taint taint{field["key"].required().text(), field["value"].text(), read_effect(field["effect"].required())};
    if (!seen.emplace(taint.key, taint.effect).second) field.fail("bad-value", "repeats a taint's key and effect");
    taints.push_back(std::move(taint));
  }
  return taints;
}

// The rules are those of ValidateTolerations.
Toleration read_toleration(const Field& field) {
  using Limits = std::numeric_limits<std::int64_t>;
  field.allow_only({"key", "operator", "value", "effect", "tolerationSeconds"});
  Toleration toleration{field["key"].rendered_text(), field["operator"].one_of({"Equal", "Exists"}) == "Exists",
                        field["value"].rendered_text(), read_effect(field["effect"])};
  if (toleration.key.empty() && !toleration.any_value) {
    field["operator"].fail("bad-value", "must be Exists when there is no key");
  }
  if (toleration.any_value && !toleration.value.empty()) {
    field["value"].fail("bad-value", "must be empty when the operator is Exists");
  }
  if (const auto seconds = field["tolerationSeconds"].integer(Limits::min(), Limits::max())) {
    if (toleration.effect != "NoExecute") field["tolerationSeconds"].fail("bad-value", "needs the effect NoExecute");
    toleration.period = std::clamp<std::int64_t>(*seconds, 0, kLongestDuration / 1000) * 1000;
  }
  return toleration;
}

}  // namespace kr::kube
