#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/text.hpp"
#include "base/units.hpp"
#include "kube/objects/pods/placement.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/objects/validation/validation_rules.hpp"

namespace kr::kube {
namespace {

void check_requirement(const Field& field, const Reading& /*reading*/) { std::ignore = read_requirement(field, false); }

void check_name_requirement(const Field& field, const Reading& /*reading*/) {
  std::ignore = read_requirement(field, true);
  if (field["values"].items().size() > 1)
    field["values"].fail("bad-value", "must be one name", "give each name a term of its own");
}

void check_toleration(const Field& field, const Reading& /*reading*/) {
  if (const std::string relation = field["operator"].text(); relation != "Gt" && relation != "Lt")
    std::ignore = read_toleration(field);
}

// The server adds a requirement for each of these keys that the pod has, and then allows no key twice.
void check_label_keys(const Field& term, const Reading& reading) {
  const Field selector = term["labelSelector"];
  for (const char* list : {"matchLabelKeys", "mismatchLabelKeys"}) {
    if (!term[list].empty() && !selector) term[list].fail("bad-value", "needs a labelSelector");
  }
  if (term["matchLabelKeys"].empty() || reading.kubernetes < release(1, 31)) return;
  std::set<std::string> used;
  for (const Field& label : selector["matchLabels"].members()) used.insert(label.key());
  for (const Field& requirement : selector["matchExpressions"].items()) used.insert(requirement["key"].text());
  const std::vector<std::string> opposed = term["mismatchLabelKeys"].texts();
  const Field labels = pod_in(reading.object)["metadata"]["labels"];
  for (const Field& key : term["matchLabelKeys"].items()) {
    if (std::ranges::count(opposed, key.text()) > 0) key.fail("bad-value", "is in mismatchLabelKeys too");
    if (!used.insert(key.text()).second && labels[key.text()])
      key.fail("bad-value", "is a key that the selector has already, so the API server would refuse the pod");
  }
}

void check_spreads(const Field& list, const Reading& reading) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Field& spread : list.items()) {
    check_label_keys(spread, reading);
    const std::string action = spread["whenUnsatisfiable"].text();
    if (!seen.emplace(spread["topologyKey"].text(), action).second)
      spread.fail("bad-value", "repeats a constraint's topologyKey and whenUnsatisfiable");
    if (spread["minDomains"] && action != "DoNotSchedule")
      spread["minDomains"].fail("bad-value", "needs whenUnsatisfiable: DoNotSchedule");
  }
}

bool is_extended_resource(std::string_view name) {
  return name.find('/') != std::string_view::npos && name.find("kubernetes.io/") == std::string_view::npos;
}

void check_resources(const Field& resources, const Reading& /*reading*/) {
  const Resources limits = read_resources(resources["limits"]);
  for (const auto& [name, request] : read_resources(resources["requests"])) {
    const Field field = resources["requests"][name];
    const auto limit = limits.find(name);
    if (limit != limits.end() && request > limit->second) field.fail("bad-value", "must not be more than its limit");
    const bool is_exact = is_extended_resource(name) || name.starts_with("hugepages-");
    if (is_exact && (limit == limits.end() || request != limit->second))
      field.fail("bad-value", "needs a limit of the same amount", "this resource cannot be overcommitted");
  }
  const bool has_usual = resources["requests"]["cpu"] || resources["requests"]["memory"] || limits.contains("cpu") ||
                         limits.contains("memory");
  for (const auto& [name, limit] : limits) {
    const Field field = resources["limits"][name];
    if (is_extended_resource(name) && read_quantity(field, 3) % 1000 != 0)
      field.fail("bad-value", "must be a whole number");
    if (name.starts_with("hugepages-") && !has_usual) field.fail("bad-value", "needs an amount of cpu or memory too");
  }
}

void check_claim(const Field& spec, const Reading& /*reading*/) {
  const Field size = spec["resources"]["requests"]["storage"].required();
  if (read_quantity(size) == 0) size.fail("bad-value", "must be more than 0");
}

void check_variable(const Field& variable, const Reading& /*reading*/) {
  if (!variable["value"].empty() && variable["valueFrom"])
    variable["valueFrom"].fail("bad-value", "must not be set together with value");
}

void check_profile(const Field& profile, const Reading& /*reading*/) {
  const Field file = profile["localhostProfile"];
  if ((profile["type"].text() == "Localhost") != static_cast<bool>(file))
    file.fail("bad-value", "must be set if, and only if, the type is Localhost");
}

void check_container_security(const Field& security, const Reading& /*reading*/) {
  const Field escalation = security["allowPrivilegeEscalation"];
  if (escalation && !escalation.boolean() && security["privileged"].boolean())
    escalation.fail("bad-value", "must not be false in a privileged container");
}

void check_container(const Field& container, const Reading& /*reading*/) {
  for (const char* probe : {"livenessProbe", "startupProbe"}) {
    if (const Field successes = container[probe]["successThreshold"]; successes.integer().value_or(1) > 1)
      successes.fail("bad-value", "must be 1");
  }
  if (const Field grace = container["readinessProbe"]["terminationGracePeriodSeconds"])
    grace.fail("bad-value", "must not be set, as a readiness probe ends no container");
  for (const Field& mount : container["volumeMounts"].items()) {
    if (!mount["subPath"].empty() && !mount["subPathExpr"].empty())
      mount["subPathExpr"].fail("bad-value", "must not be set together with subPath");
  }
}

void check_mounts(const Field& spec, const Reading& reading) {
  std::vector<std::string> volumes;
  for (const Field& volume : spec["volumes"].items()) volumes.push_back(volume["name"].text());
  for (const Field& claim : reading.object.root["spec"]["volumeClaimTemplates"].items())
    volumes.push_back(claim["metadata"]["name"].text());
  const std::set<std::string> known(volumes.begin(), volumes.end());
  for (const Field& container : all_containers(spec)) {
    for (const char* list : {"volumeMounts", "volumeDevices"}) {
      for (const Field& mount : container[list].items()) {
        if (const Field name = mount["name"]; !known.contains(name.text()))
          name.fail("bad-value", "names no volume of the pod", suggest_or_list(name.text(), volumes, "volumes"));
      }
    }
  }
}

// Init containers run one at a time, so they may share a port.
void check_host_ports(const Field& spec) {
  std::set<std::tuple<std::int64_t, std::string, std::string>> taken;
  for (const Field& container : spec["containers"].items()) {
    for (const Field& port : container["ports"].items()) {
      const Field number = port[spec["hostNetwork"].boolean() ? "containerPort" : "hostPort"];
      const std::int64_t value = number.integer().value_or(0);
      if (value != 0 && !taken.emplace(value, port["protocol"].text("TCP"), port["hostIP"].text()).second)
        number.fail("bad-value", "is a port of the host that the pod takes already");
    }
  }
}

void check_containers(const Field& spec) {
  constexpr std::int64_t kUsualGraceSeconds = 30;
  using Limits = std::numeric_limits<std::int64_t>;
  const std::int64_t grace =
      spec["terminationGracePeriodSeconds"].integer(Limits::min(), Limits::max()).value_or(kUsualGraceSeconds);
  std::set<std::string> names;
  for (const Field& container : all_containers(spec)) {
    if (!names.insert(container["name"].text()).second)
      container["name"].fail("bad-value", "is the name of another container too", "each must be unique");
    for (const char* hook : {"postStart", "preStop"}) {
      const Field sleep = container["lifecycle"][hook]["sleep"]["seconds"];
      if (sleep && sleep.integer(0, Limits::max()) > grace)
        sleep.fail("bad-value", fmt::format("must not be more than the grace period, {}", grace));
    }
  }
  for (const Field& container : spec["initContainers"].items()) {
    for (const char* key : {"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"}) {
      if (container[key] && container["restartPolicy"].text() != "Always")
        container[key].fail("bad-value", "needs restartPolicy: Always in an init container");
    }
  }
}

void check_pod_resources(const Field& spec) {
  const auto requests_of = [](const Field& container) {
    Resources requests = read_resources(container["resources"]["requests"]);
    requests.merge(read_resources(container["resources"]["limits"]));
    return requests;
  };
  Resources running;
  Resources peak;
  for (const Field& container : spec["initContainers"].items()) {
    Resources now = running;
    add_to(now, requests_of(container));
    raise_to(peak, now);
    if (container["restartPolicy"].text() == "Always") running = now;
  }
  for (const Field& container : spec["containers"].items()) add_to(running, requests_of(container));
  raise_to(peak, running);
  for (const char* list : {"requests", "limits"}) {
    for (const auto& [name, amount] : read_resources(spec["resources"][list])) {
      const Field field = spec["resources"][list][name];
      if (name != "cpu" && name != "memory" && !name.starts_with("hugepages-"))
        field.fail("bad-value", "cannot be set for a whole pod, as only cpu, memory and hugepages can");
      if (amount < amount_of(peak, name))
        field.fail("bad-value", "must not be less than its containers request together");
    }
  }
}

void check_pod_spec(const Field& spec, const Reading& reading) {
  check_containers(spec);
  check_mounts(spec, reading);
  check_host_ports(spec);
  if (spec["resources"]) check_pod_resources(spec);
  if (!spec["ephemeralContainers"].empty())
    spec["ephemeralContainers"].fail("bad-value", "can only be added to a pod that exists");
  if (!spec["nodeName"].empty() && !spec["schedulingGates"].empty())
    spec["nodeName"].fail("bad-value", "must not be set together with schedulingGates");
  if (spec["dnsPolicy"].text() == "None" && spec["dnsConfig"]["nameservers"].empty())
    spec["dnsPolicy"].fail("bad-value", "can be None only with dnsConfig.nameservers");
  if (spec["shareProcessNamespace"].boolean() && spec["hostPID"].boolean())
    spec["shareProcessNamespace"].fail("bad-value", "must not be true together with hostPID");
  check_admission(spec, reading);
}

}  // namespace

Field pod_in(const Object& object) {
  const Field spec = object.root["spec"];
  if (object.origin.kind == "Pod") return object.root;
  return object.origin.kind == "CronJob" ? spec["jobTemplate"]["spec"]["template"] : spec["template"];
}

// Admission fills these fields in, and refuses a pod that has other values. Of a class that is not given, nothing is
// known.
void check_admission(const Field& spec, const Reading& reading) {
  const auto refuse_pods = [](const Field& field, const std::string& complaint, std::string hint) {
    field.fail("bad-value", complaint + ", so the API server would refuse the pod", std::move(hint));
  };
  if (!spec["overhead"].empty() && !spec["runtimeClassName"])
    refuse_pods(spec["overhead"], "is set without a runtimeClassName", "set it in a RuntimeClass, and name that");
  const Survey& survey = reading.survey;
  const std::string name = spec["priorityClassName"].text(survey.default_class);
  const bool is_built_in = name == "system-cluster-critical" || name == "system-node-critical";
  if (!name.empty() && !is_built_in && !survey.priority_classes.contains(name)) return;
  const std::string source = name.empty() ? "a pod with no priority class" : "the priority class " + name;
  const std::string hint = "set it in a PriorityClass, and name that in priorityClassName";
  if (const Field priority = spec["priority"]) {
    const std::int64_t due = name.empty() ? 0 : priority_of_class(spec["priorityClassName"], reading);
    if (priority.integer(std::numeric_limits<std::int32_t>::min()) != due)
      refuse_pods(priority, fmt::format("is not {}, that of {}", due, source), hint);
  }
  const std::string policy = survey.patient_classes.contains(name) ? "Never" : "PreemptLowerPriority";
  if (spec["preemptionPolicy"].text(policy) != policy)
    refuse_pods(spec["preemptionPolicy"], fmt::format("is not {}, that of {}", policy, source), hint);
}

ServerRule pod_rule_for(std::string_view definition) {
  static const std::map<std::string_view, ServerRule> rules{{"ClaimSpec", check_claim},
                                                            {"Container", check_container},
                                                            {"ContainerSecurity", check_container_security},
                                                            {"LabelRequirement", check_requirement},
                                                            {"NameRequirement", check_name_requirement},
                                                            {"NodeRequirement", check_requirement},
                                                            {"PodSpec", check_pod_spec},
                                                            {"PodTerm", check_label_keys},
                                                            {"PreferredRequirement", check_requirement},
                                                            {"Profile", check_profile},
                                                            {"Resources", check_resources},
                                                            {"Spreads", check_spreads},
                                                            {"Toleration", check_toleration},
                                                            {"Variable", check_variable}};
  const auto rule = rules.find(definition);
  return rule == rules.end() ? nullptr : rule->second;
}

}  // namespace kr::kube
