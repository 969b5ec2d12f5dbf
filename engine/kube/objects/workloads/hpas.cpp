#include "kube/objects/workloads/hpas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

std::int64_t read_millicores(const Field& field) {
  constexpr std::int64_t kMostMillicores = 1'000'000'000;
  const std::optional<std::int64_t> amount = parse_quantity(field.required().text(), 3);
  if (!amount || *amount < 1 || *amount > kMostMillicores) {
    field.fail("bad-value", fmt::format("must be an amount of CPU such as 500m, not '{}'", field.text()));
  }
  return *amount;
}

Origin hpa_target(const Object& hpa) {
  const Field reference = hpa.root["spec"]["scaleTargetRef"].required();
  return {reference["kind"].required().text(), reference["name"].required().rendered_text(), hpa.origin.name_space};
}

ScalingRules read_scaling_rules(const Field& field, std::int64_t usual_seconds, const Reading& reading) {
  constexpr std::int64_t kLongestWindow = 3600;
  // The library allows steps of any size, which covers the policies.
  reading.ignore_all_but(field, {"policies", "selectPolicy", "stabilizationWindowSeconds"});
  return {field["selectPolicy"].one_of({"Max", "Min", "Disabled"}) == "Disabled",
          field["stabilizationWindowSeconds"].integer(0, kLongestWindow).value_or(usual_seconds) * 1000};
}

void read_hpa_metrics(const Reading& reading, const PodTemplate& pod, Hpa& hpa) {
  constexpr std::int64_t kUsualUtilization = 80;
  constexpr std::int64_t kMostUtilization = 100'000;
  const Field spec = reading.object.root["spec"];
  const std::vector<Field> metrics = spec["metrics"].items();
  const auto aim_at_share = [&](const Field& percent) {
    const std::int64_t share = percent.integer(1, kMostUtilization).value_or(kUsualUtilization);
    if (!pod.lacks_cpu_request) {
      const std::int64_t request = std::min<std::int64_t>(amount_of(pod.requests, "cpu"), 1'000'000);
      hpa.cpu_target = std::max<std::int64_t>(request * share / 100, 1);
      return;
    }
    hpa.is_blind = metrics.size() <= 1;
    reading.warn(percent.span(), "it cannot scale by CPU utilization, since a container of its target requests no CPU");
  };
  if (metrics.empty()) aim_at_share(spec["targetCPUUtilizationPercentage"]);
  for (const Field& metric : metrics) {
    const std::string type = metric["type"].required().text();
    const Field resource = metric["resource"];
    if (type != "Resource" || resource["name"].text() != "cpu") {
      reading.ignore(metric.span(), fmt::format("the {} metric is not modelled, and is taken to follow the load",
                                                type == "Resource" ? resource["name"].text() : type));
    } else if (const Field average =
                   resource["target"] ? resource["target"]["averageValue"] : resource["targetAverageValue"]) {
      hpa.cpu_target = read_millicores(average);
    } else {
      aim_at_share(
          (resource["target"] ? resource["target"]["averageUtilization"] : resource["targetAverageUtilization"])
              .required());
    }
  }
}

Hpa read_hpa(const Reading& reading, const PodTemplate& pod) {
  constexpr std::int64_t kUsualDownSeconds = 300;
  const Field spec = reading.object.root["spec"];
  reading.ignore_all_but(
      spec, {"behavior", "maxReplicas", "metrics", "minReplicas", "scaleTargetRef", "targetCPUUtilizationPercentage"});
  reading.ignore_all_but(spec["behavior"], {"scaleDown", "scaleUp"});
  for (const char* key : {"autoscaling.alpha.kubernetes.io/metrics", "autoscaling.alpha.kubernetes.io/behavior"}) {
    reading.ignore_field(reading.object.root["metadata"]["annotations"][key]);
  }
  Hpa hpa{.origin = reading.object.origin,
          .min_replicas = spec["minReplicas"].integer().value_or(1),
          .max_replicas = spec["maxReplicas"].required().integer(1).value_or(1),
          .up = read_scaling_rules(spec["behavior"]["scaleUp"], 0, reading),
          .down = read_scaling_rules(spec["behavior"]["scaleDown"], kUsualDownSeconds, reading)};
  if (hpa.max_replicas < hpa.min_replicas) spec["maxReplicas"].fail("bad-value", "must not be less than minReplicas");
  if (hpa.min_replicas == 0) {
    reading.doubt(spec["minReplicas"].key_span(), "scaling to zero is not modelled, so the minimum is 1");
    hpa.min_replicas = 1;
  }
  read_hpa_metrics(reading, pod, hpa);
  return hpa;
}

// From 1.26, HPAs that select the same pods stop going by their metrics. Each still keeps to its own range.
void add_rival(const Hpa& rival, const Reading& reading, Hpa& hpa) {
  const std::string remark =
      fmt::format("its target also has the HPA {} ({}:{})", hpa.origin.name, hpa.origin.file, hpa.origin.line);
  reading.warn(reading.object.root.span(), remark + ", so each only keeps to its range");
  if (reading.kubernetes < release(1, 26)) {
    reading.notes.influences.push_back(
        {.remark =
             remark_on(rival.origin, remark + ", and how their metrics vie before Kubernetes 1.26 is not modelled"),
         .causes = {rival.origin},
         .targets = {hpa.origin}});
  }
  const std::int64_t floor = std::max(hpa.is_contested ? hpa.max_replicas : hpa.min_replicas, rival.min_replicas);
  const std::int64_t ceiling = std::min(hpa.is_contested ? hpa.min_replicas : hpa.max_replicas, rival.max_replicas);
  hpa.is_blind = true;
  hpa.is_contested = floor > ceiling;
  hpa.min_replicas = std::min(floor, ceiling);
  hpa.max_replicas = std::max(floor, ceiling);
}

}  // namespace

bool attach_hpa(const Reading& reading, Cluster& cluster) {
  reading.object.require_name();
  const Origin target = hpa_target(reading.object);
  const auto app = std::ranges::find_if(cluster.apps, [&](const App& any) { return is_same_name(any.origin, target); });
  if (app == cluster.apps.end()) return false;
  if (app->kind == AppKind::DaemonSet) {
    reading.ignore_object("a DaemonSet cannot be scaled");
    return true;
  }
  const Hpa hpa = read_hpa(reading, cluster.workloads[templates_of(cluster, app - cluster.apps.begin()).back()].pod);
  if (std::optional<Hpa>& first = app->hpa) {
    add_rival(hpa, reading, *first);
  } else {
    first = hpa;
  }
  return true;
}

void report_missing_target(const Reading& reading, const Cluster& cluster) {
  const Origin target = hpa_target(reading.object);
  std::vector<std::string> names;
  std::string hint;
  for (const App& app : cluster.apps) {
    names.push_back(app.origin.name);
    if (app.origin.name == target.name)
      hint = fmt::format("there is a {} in the namespace {}", app.origin.kind, app.origin.name_space);
  }
  if (hint.empty()) hint = suggest(target.name, names);
  reading.ignore(reading.object.root["spec"]["scaleTargetRef"].key_span(),
                 fmt::format("its target, {} {}, is not among the apps that are modelled{}{}", target.kind, target.name,
                             hint.empty() ? "" : "; ", hint));
}

std::optional<WarmUp> read_warm_up(const Field& annotations) {
  const Field cpu = annotations["kuberace/startup-cpu"];
  const Field time = annotations["kuberace/startup-time"];
  if (!cpu && !time) return {};
  return WarmUp{read_millicores(cpu), read_go_duration(time.required())};
}

}  // namespace kr::kube
