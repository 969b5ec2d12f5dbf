#include "kube/objects/validation/validation_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "base/units.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/validation/validation_formats.hpp"

namespace kr::kube {
namespace {

void check_object_name(const Field& metadata, const Reading& reading) {
  const std::string& kind = reading.object.origin.kind;
  std::string_view format = "subdomain";
  if (kind == "StatefulSet" || kind == "Namespace") format = "dnsLabel";
  if (kind == "PodDisruptionBudget") format = "pathSegment";
  if (const Field name = metadata["name"]; !name.empty()) require_format(name, name.text(), *format_named(format));
  if (const Field stem = metadata["generateName"]; !stem.empty())
    require_format(stem, stem.text() + "x", *format_named(format));
}

void limit_name(const Field& root, size_t longest, const std::string& reason) {
  const Field name = root["metadata"]["name"];
  if (name.text().size() <= longest) return;
  name.fail("bad-value", fmt::format("has {} characters, and may have {}", name.text().size(), longest), reason);
}

void check_annotations(const Field& annotations, const Reading& /*reading*/) {
  constexpr size_t kMostBytes = size_t{256} << 10;
  size_t bytes = 0;
  for (const Field& annotation : annotations.members()) bytes += annotation.key().size() + annotation.text().size();
  if (bytes > kMostBytes) annotations.fail("bad-value", "must not take more than 256 KiB");
}

void check_deployment(const Field& root, const Reading& /*reading*/) {
  constexpr std::int64_t kUsualDeadline = 600;
  const Field wait = root["spec"]["minReadySeconds"];
  const Field deadline = root["spec"]["progressDeadlineSeconds"];
  if (deadline.integer().value_or(kUsualDeadline) > wait.integer().value_or(0)) return;
  if (deadline) deadline.fail("bad-value", "must be more than minReadySeconds");
  wait.fail("bad-value", "must be less than progressDeadlineSeconds", "that is 600 by default");
}

void check_indexing(const Field& spec) {
  if (spec["completionMode"].text() != "Indexed") {
    for (const char* key : {"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"}) {
      if (spec[key]) spec[key].fail("bad-value", "needs the completionMode Indexed");
    }
    return;
  }
  if (spec["parallelism"] && !spec["completions"])
    spec["completions"].fail("missing-field", "is required when the completionMode is Indexed");
  const Field most_failed = spec["maxFailedIndexes"];
  if (most_failed && !spec["backoffLimitPerIndex"]) most_failed.fail("bad-value", "needs backoffLimitPerIndex");
  if (most_failed.integer().value_or(0) > spec["completions"].integer().value_or(1))
    most_failed.fail("bad-value", "must not be more than completions");
}

// The server gives the pods labels with the Job's name and new UID. What was copied from another Job clashes with them.
void check_generated_selector(const Field& selector, const Field& labels, const Origin& origin) {
  const Labels own{{"job-name", origin.name}, {"batch.kubernetes.io/job-name", origin.name}};
  const std::string hint = "leave it out, and the API server makes one; or set manualSelector";
  if (!meets_all(read_label_selector(selector).value_or(Term{}), own))
    selector.fail("bad-value", "is not the one that the API server would make", hint);
  for (const std::string prefix : {"", "batch.kubernetes.io/"}) {
    const Field name = labels[prefix + "job-name"];
    if (name && name.text() != origin.name) name.fail("bad-value", "is not the name of the Job", hint);
    if (const Field uid = labels[prefix + "controller-uid"]) uid.fail("bad-value", "is the UID of another Job", hint);
  }
}

void check_job_spec(const Field& spec, const Reading& reading) {
  check_indexing(spec);
  const Field selector = spec["selector"];
  const Field manual = spec["manualSelector"];
  if (reading.object.origin.kind == "CronJob" && (selector || manual.boolean()))
    (selector ? selector : manual).fail("bad-value", "must not be set in a CronJob", "each of its Jobs gets its own");
  const Field labels = spec["template"]["metadata"]["labels"];
  if (!manual.boolean()) return check_generated_selector(selector, labels, reading.object.origin);
  if (!meets_all(read_label_selector(selector.required()).value_or(Term{}), read_labels(labels)))
    selector.fail("bad-value", fmt::format("does not match {}", labels.path()));
}

void check_job(const Field& root, const Reading& /*reading*/) {
  constexpr size_t kLongestName = 63;
  const Field spec = root["spec"];
  if (!spec["manualSelector"].boolean()) limit_name(root, kLongestName, "it is the value of its pods' label job-name");
  const std::int64_t completions = spec["completions"].integer().value_or(1);
  if (spec["completionMode"].text() != "Indexed" || completions == 0 || root["metadata"]["name"].empty()) return;
  limit_name(root, kLongestName - fmt::format("-{}", completions - 1).size(),
             "with an index added, it is a pod's hostname, which may have 63");
  require_format(root["metadata"]["name"], root["metadata"]["name"].text(), *format_named("dnsLabel"));
}

void check_cron_job(const Field& root, const Reading& reading) {
  constexpr size_t kLongestName = 52;
  limit_name(root, kLongestName, "the controller adds 11 for the name of each Job, which may have 63");
  const Field schedule = root["spec"]["schedule"];
  if (reading.kubernetes >= release(1, 29) && schedule.text().find("TZ") != std::string::npos) {
    schedule.fail("bad-schedule", "must not have TZ or CRON_TZ, which Kubernetes refuses from 1.29 on",
                  "name the zone in spec.timeZone");
  }
}

void check_hpa_target(const Field& target, const Reading& reading) {
  const bool has_group = target["apiVersion"].text().find('/') != std::string::npos;
  if (!has_group && target["kind"].text() != "ReplicationController" && reading.kubernetes >= release(1, 34))
    target["apiVersion"].fail("bad-value", "must name the target's API group", "that of a Deployment is apps/v1");
}

void check_scaling(const Field& rules, const Reading& /*reading*/) {
  if (const Field policies = rules["policies"]; policies && policies.empty())
    policies.fail("bad-value", "must not be empty", "leave it out for the default ones");
}

void check_metric(const Field& metric, const Reading& /*reading*/) {
  const std::string type = metric["type"].text();
  const Field source = metric[boost::to_lower_copy(type.substr(0, 1)) + type.substr(1)];
  const Field target = source.required()["target"];
  std::vector<const char*> goals{"averageValue"};
  if (type != "Pods") goals.push_back(type.ends_with("Resource") ? "averageUtilization" : "value");
  const auto given = std::ranges::count_if(goals, [&](const char* key) { return static_cast<bool>(target[key]); });
  for (const char* key : {"value", "averageValue"}) {
    if (target[key] && read_quantity(target[key]) == 0) target[key].fail("bad-value", "must be more than 0");
  }
  if (given == 0) target[goals.back()].fail("missing-field", "is required");
  if (given > 1 && type != "Object")
    target[goals.back()].fail("bad-value", "must not be set together with averageValue");
}

}  // namespace

// A hash has ten characters three times in four, and seldom fewer than nine. Only a dump tells which.
void check_revision_label(const Field& stateful_set, const Reading& /*reading*/) {
  constexpr size_t kLongestLabel = 63;
  constexpr size_t kLongestName = 52;
  const Field revision = stateful_set["status"]["updateRevision"];
  if (!revision.empty() && revision.text().size() <= kLongestLabel) return;
  limit_name(stateful_set, kLongestName,
             "each pod gets the label controller-revision-hash, which is this name, '-' and a hash of up to 10 "
             "characters. The API server refuses a pod with a label of over 63");
}

void check_service_ports(const Field& spec) {
  const std::vector<Field> ports = spec["ports"].items();
  std::set<std::string> names;
  std::set<std::string> numbers;
  for (const Field& port : ports) {
    const Field name = port["name"];
    if (name.empty() && ports.size() > 1) name.fail("missing-field", "is required, as the Service has several ports");
    if (!names.insert(name.text()).second)
      name.fail("bad-value", "is the same as an earlier one", "each must be unique");
    if (!numbers.insert(port["port"].text() + '/' + port["protocol"].text("TCP")).second)
      port["port"].fail("bad-value", "is the same as an earlier one", "each must be unique for its protocol");
    if (spec["type"].text("ClusterIP") == "ClusterIP" && port["nodePort"].text("0") != "0")
      port["nodePort"].fail("bad-value", "must not be set in a Service of the type ClusterIP");
  }
}

ServerRule rule_for(std::string_view definition) {
  static const std::map<std::string_view, ServerRule> rules{
      {"Annotations", check_annotations},   {"CronJob", check_cron_job}, {"Deployment", check_deployment},
      {"HpaTarget", check_hpa_target},      {"Job", check_job},          {"JobSpec", check_job_spec},
      {"Meta", check_object_name},          {"Metric", check_metric},    {"Scaling", check_scaling},
      {"StatefulSet", check_revision_label}};
  const auto rule = rules.find(definition);
  return rule == rules.end() ? pod_rule_for(definition) : rule->second;
}

}  // namespace kr::kube
