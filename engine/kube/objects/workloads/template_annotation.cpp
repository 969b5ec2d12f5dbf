#include "kube/objects/workloads/template_annotation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace kr::kube {
namespace {

Field template_annotation_of(const Field& holder) { return holder["metadata"]["annotations"]["kuberace/template"]; }

bool can_be_a_template(const Object& object) {
  return object.is("batch", "Job") || object.is("", "Pod") || object.is("apps", "Deployment") ||
         object.is("apps", "StatefulSet");
}

// Only a built-in kind is sure to have a mapping at each of these.
std::vector<Field> templates_inside(const Object& object) {
  if (!is_workload_kind(object.origin.kind) || !is_one_of(object.group, {"", "apps", "batch"})) return {};
  const Field spec = object.root["spec"];
  std::vector<Field> inner = spec["volumeClaimTemplates"].items();
  inner.insert(inner.end(), {spec["template"], spec["jobTemplate"], spec["jobTemplate"]["spec"]["template"]});
  return inner;
}

}  // namespace

size_t template_count(const Object& object) {
  constexpr std::int64_t kMostCopies = 8;
  const Field annotation = template_annotation_of(object.root);
  if (!annotation) return 0;
  const std::int64_t count = parse_integer(annotation.text()).value_or(0);
  if (count < 1 || count > kMostCopies) {
    annotation.fail("bad-value", fmt::format("must be a count from 1 to {}, not '{}'", kMostCopies, annotation.text()),
                    object.group == "apps" ? "it says how many pod templates your controller can give it"
                                           : fmt::format("it says how many {}s your controller can make from this one",
                                                         object.origin.kind));
  }
  return count;
}

std::string letters(size_t index) {
  constexpr size_t kAlphabet = 26;
  return (index < kAlphabet ? "" : letters(index / kAlphabet - 1)) + static_cast<char>('a' + index % kAlphabet);
}

void refuse_misplaced_template(const Reading& reading) {
  constexpr const char* kKinds =
      "it is for a Job, a Pod, a Deployment or a StatefulSet that only your controller creates";
  const Object& object = reading.object;
  for (const Field& inner : templates_inside(object)) {
    if (const Field annotation = template_annotation_of(inner)) {
      annotation.fail(
          "bad-value", "has no effect there",
          can_be_a_template(object) ? fmt::format("move it to the {}'s own metadata", object.origin.kind) : kKinds);
    }
  }
  const Field annotation = template_annotation_of(object.root);
  if (!annotation) return;
  if (!can_be_a_template(object)) annotation.fail("bad-value", "has no effect on a " + object.origin.kind, kKinds);
  if (reading.applied_by) {
    annotation.fail("bad-event", fmt::format("cannot be in a {} that an event applies", object.origin.kind),
                    "give the file as a target, or remove the annotation");
  }
}

void refuse_idle_templates(const std::vector<Object>& objects, bool has_model, const Cluster& cluster) {
  for (const Object& object : objects) {
    const Field annotation = template_annotation_of(object.root);
    if (!annotation) continue;
    const std::string& kind = object.origin.kind;
    if (!has_model) {
      annotation.fail("missing-model",
                      fmt::format("marks a {} that only your own controller creates, and there is no .kr model", kind),
                      "add the controller's model to the targets, or remove the annotation");
    }
    const auto is_made_of_it = [&](const Workload& workload) {
      return workload.is_template && is_same_name(workload.origin, object.origin);
    };
    if (std::ranges::none_of(cluster.workloads, is_made_of_it)) {
      annotation.fail("bad-value",
                      fmt::format("has no effect, as this {} is not followed as a workload of its own", kind),
                      "a template has no owner, status or deletionTimestamp");
    }
  }
}

}  // namespace kr::kube
