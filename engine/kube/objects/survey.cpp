#include "kube/objects/survey.hpp"

#include <algorithm>
#include <limits>

#include "kube/objects/object.hpp"
#include "kube/objects/pods/limit_ranges.hpp"
#include "kube/objects/pods/pod_security.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/scalers/autoscaler.hpp"
#include "kube/objects/scalers/descheduler.hpp"

namespace kr::kube {
namespace {

constexpr const char* kNamespaceNameLabel = "kubernetes.io/metadata.name";

// Higher priorities, and the prefix system-, are kept for the two classes that every cluster has.
std::int64_t priority_value(const Object& object) {
  constexpr std::int64_t kHighestOfUsers = 1'000'000'000;
  using Limits = std::numeric_limits<std::int32_t>;
  const std::string& name = object.origin.name;
  const bool is_built_in = is_built_in_priority_class(name);
  if (!is_built_in && name.starts_with("system-"))
    object.root["metadata"]["name"].fail("bad-value", "must not begin with 'system-', which Kubernetes reserves");
  return object.root["value"].integer(Limits::min(), is_built_in ? Limits::max() : kHighestOfUsers).value_or(0);
}

// Admission copies a class's value and policy into each of its pods. The class itself, if it is given, comes first.
void add_class_shown_by(const Field& pod, Survey& survey) {
  const std::optional<std::int64_t> priority = pod["priority"].integer(std::numeric_limits<std::int32_t>::min());
  const std::string name = pod["priorityClassName"].text();
  if (!priority || name.empty() || !survey.priority_classes.emplace(name, *priority).second) return;
  if (pod["preemptionPolicy"].text() == "Never") survey.patient_classes.insert(name);
}

// The API server refuses a second default. Only a race gets one past it, which a dump may show.
void check_one_default(const std::vector<Object>& objects) {
  Field first;
  for (const Object& object : objects) {
    if (!object.is("scheduling.k8s.io", "PriorityClass")) continue;
    const Field is_default = object.root["globalDefault"];
    if (!is_default.boolean()) continue;
    if (first && !object.root["metadata"]["uid"])
      is_default.fail("bad-value", "may be true of only one PriorityClass, and already is at " + place(first.span()));
    first = is_default;
  }
}

void add_node_label_keys(const Field& labels, Survey& survey) {
  std::set<std::string>& keys = survey.node_label_keys ? *survey.node_label_keys : survey.node_label_keys.emplace();
  for (const Field& label : labels.members()) keys.insert(label.key());
}

}  // namespace

void Survey::add(const std::vector<Object>& objects) {
  check_one_default(objects);
  std::optional<std::pair<std::int64_t, std::string>> least_default;  // The admission plugin settles a tie in this way.
  for (const Object& object : objects) {
    const Origin& origin = object.origin;
    const Field labels = object.root["metadata"]["labels"];
    if (const std::optional<Identity> referent = referent_given_by(object)) referents.emplace(*referent, object.root);
    if (object.is("", "Namespace")) {
      declared_namespaces.insert(origin.name);
      namespaces[origin.name] = read_labels(labels);
      namespaces[origin.name][kNamespaceNameLabel] = origin.name;
    } else if (object.is("", "Node")) {
      add_node_label_keys(labels, *this);
    } else if (object.is("scheduling.k8s.io", "PriorityClass")) {
      const std::int64_t value = priority_classes[origin.name] = priority_value(object);
      if (object.root["preemptionPolicy"].one_of({"PreemptLowerPriority", "Never"}) == "Never")
        patient_classes.insert(origin.name);
      if (object.root["globalDefault"].boolean() && (!least_default || value < least_default->first))
        least_default = {value, origin.name};
    } else if (object.is("autoscaling", "HorizontalPodAutoscaler") || object.group == "keda.sh") {
      has_edits = true;
    } else if (descheduler_policy(object)) {
      needs_preferences = true;
    } else if (object.group == "apps" || object.group == "batch" || object.is("", "Pod") ||
               object.is("", "ReplicationController")) {
      namespaces[origin.name_space][kNamespaceNameLabel] = origin.name_space;
      if (object.is("", "Pod")) add_class_shown_by(object.root["spec"], *this);
      has_autoscaler |= is_autoscaler(object) && object.root["spec"]["replicas"].integer() != 0;
    }
  }
  if (least_default) default_class = least_default->second;
}

void Survey::enforce(const std::vector<Object>& objects) {
  for (const Object& object : objects) {
    const Origin& origin = object.origin;
    if (object.is("", "LimitRange")) {
      std::vector<Limit>& limits = limit_ranges[origin.name_space];
      std::erase_if(limits, [&](const Limit& earlier) { return is_same_name(earlier.origin, origin); });
      std::ranges::move(read_limits(object), std::back_inserter(limits));
    } else if (object.is("", "Namespace")) {
      security_levels.erase(origin.name);
      if (const std::optional<SecurityLevel> level = read_security_level(object))
        security_levels.emplace(origin.name, *level);
    } else if (const std::optional<Identity> referent = referent_given_by(object)) {
      referents.insert_or_assign(*referent, object.root);
    }
  }
}

const Survey& empty_survey() {
  static const Survey survey;
  return survey;
}

}  // namespace kr::kube
