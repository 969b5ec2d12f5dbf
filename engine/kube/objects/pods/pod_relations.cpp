#include "kube/objects/pods/pod_relations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

constexpr std::int64_t kLastPort = 65535;

std::string read_topology_key(const Field& term, const Reading& reading) {
  const Field field = term["topologyKey"].required();
  std::string key = field.rendered_text();
  if (const auto& known = reading.survey.node_label_keys; known && !known->contains(key)) {
    const std::string hint = known->contains("kubernetes.io/" + key)
                                 ? fmt::format("did you mean 'kubernetes.io/{}'?", key)
                                 : suggest(key, {known->begin(), known->end()});
    reading.warn(field.span(), fmt::format("no Node has the label {}, which is a topologyKey{}{}", key,
                                           hint.empty() ? "" : "; ", hint));
  }
  return key;
}

// A key that the pod lacks adds nothing.
void add_label_keys(const Field& keys, Requirement::Operator relation, const Labels& labels, LabelSelector& selector) {
  if (!selector.requirements) keys.fail("bad-value", "needs a labelSelector");
  for (std::string key : keys.texts()) {
    // A Job's name tells its pods from others just as its UID does.
    if (key.ends_with("controller-uid") && !labels.contains(key)) key = "job-name";
    if (const auto label = labels.find(key); label != labels.end()) {
      selector.requirements->push_back({key, relation, {label->second}});
    }
  }
}

std::optional<std::set<std::string>> read_namespaces(const Field& term, const Reading& reading) {
  const std::vector<std::string> listed = term["namespaces"].texts();
  std::set<std::string> names(listed.begin(), listed.end());
  const Field field = term["namespaceSelector"];
  const std::optional<Term> selector = read_label_selector(field);
  if (!selector || !reading.has_feature(field, release(1, 22))) {
    if (names.empty()) names.insert(reading.object.origin.name_space);
    return names;
  }
  if (selector->empty()) return {};
  const bool only_by_name = std::ranges::all_of(
      *selector, [](const Requirement& requirement) { return requirement.key == "kubernetes.io/metadata.name"; });
  std::vector<std::string> undeclared;
  for (const auto& [name, labels] : reading.survey.namespaces) {
    if (meets_all(*selector, labels)) names.insert(name);
    if (!only_by_name && !reading.survey.declared_namespaces.contains(name)) undeclared.push_back(name);
  }
  if (!undeclared.empty()) {
    reading.doubt(field.key_span(),
                  "namespaceSelector sees no labels on these, as their Namespaces are not given: " + join(undeclared),
                  "Namespace", Sway::Places);
  }
  return names;
}

PodTerm read_pod_term(const Field& field, const Labels& labels, const Reading& reading) {
  field.allow_only(
      {"labelSelector", "matchLabelKeys", "mismatchLabelKeys", "namespaceSelector", "namespaces", "topologyKey"});
  PodTerm term{read_topology_key(field, reading),
               {read_pod_selector(field["labelSelector"], reading), read_namespaces(field, reading)}};
  if (const Field keys = field["matchLabelKeys"]; reading.honours(keys, release(1, 31))) {
    add_label_keys(keys, Requirement::Operator::In, labels, term.selector);
  }
  if (const Field keys = field["mismatchLabelKeys"]; reading.honours(keys, release(1, 31))) {
    add_label_keys(keys, Requirement::Operator::NotIn, labels, term.selector);
  }
  return term;
}

std::vector<PodTerm> read_pod_terms(const Field& affinity, const Labels& labels, const Reading& reading) {
  reading.ignore_all_but(affinity, {kRequiredTerms, kPreferredTerms});
  std::vector<PodTerm> terms;
  for (const Field& field : affinity[kRequiredTerms].items()) terms.push_back(read_pod_term(field, labels, reading));
  return terms;
}

bool honours_policy(const Field& field, bool usual, const Reading& reading) {
  const bool honours = field.one_of({"Honor", "Ignore"}) == "Honor";
  return honours != usual && reading.honours(field, release(1, 26)) ? honours : usual;
}

Spread read_constraint(const Field& field, const Labels& labels, const Reading& reading) {
  Spread spread{
      .term = {read_topology_key(field, reading),
               {read_pod_selector(field["labelSelector"], reading), std::set{reading.object.origin.name_space}}},
      .max_skew = field["maxSkew"].required().integer(1).value_or(1),
      .honours_affinity = honours_policy(field["nodeAffinityPolicy"], true, reading),
      .honours_taints = honours_policy(field["nodeTaintsPolicy"], false, reading)};
  const std::int64_t min_domains = field["minDomains"].integer(1).value_or(1);
  if (min_domains > 1 && reading.honours(field["minDomains"], release(1, 27))) spread.min_domains = min_domains;
  LabelSelector& selector = spread.term.selector;
  if (const Field keys = field["matchLabelKeys"]; reading.honours(keys, release(1, 27))) {
    add_label_keys(keys, Requirement::Operator::In, labels, selector);
  }
  // countPodsMatchSelector counts no pod for an empty selector.
  if (selector.requirements && selector.requirements->empty() && reading.kubernetes >= release(1, 27)) {
    selector.requirements.reset();
  }
  return spread;
}

std::vector<Spread> read_spread(const Field& list, const std::string& kind, const Labels& labels,
                                const Reading& reading) {
  std::vector<Spread> constraints;
  std::set<std::string> keys;
  for (const Field& field : list.items()) {
    field.allow_only({"labelSelector", "matchLabelKeys", "maxSkew", "minDomains", "nodeAffinityPolicy",
                      "nodeTaintsPolicy", "topologyKey", "whenUnsatisfiable"});
    if (field["whenUnsatisfiable"].required().one_of({"DoNotSchedule", "ScheduleAnyway"}) != kind) continue;
    constraints.push_back(read_constraint(field, labels, reading));
    if (!keys.insert(constraints.back().term.topology_key).second) {
      field.fail("bad-value", "repeats a constraint's topologyKey and whenUnsatisfiable");
    }
  }
  return constraints;
}

Preferences read_preferences(const Field& spec, const Labels& labels, const Reading& reading) {
  const auto weight_of = [](const Field& field) { return field["weight"].required().integer(1, 100).value_or(1); };
  Preferences preferences{.spread = read_spread(spec["topologySpreadConstraints"], "ScheduleAnyway", labels, reading)};
  for (const Field& field : spec["affinity"]["nodeAffinity"][kPreferredTerms].items()) {
    Term term = read_node_term(field["preference"]);
    if (!term.empty()) preferences.for_nodes.emplace_back(std::move(term), weight_of(field));
  }
  for (const auto& [kind, sign] : {std::pair("podAffinity", 1), std::pair("podAntiAffinity", -1)}) {
    for (const Field& field : spec["affinity"][kind][kPreferredTerms].items()) {
      preferences.for_pods.emplace_back(read_pod_term(field["podAffinityTerm"].required(), labels, reading),
                                        sign * weight_of(field));
    }
  }
  return preferences;
}

void add_host_ports(const Field& container, bool host_network, std::vector<HostPort>& ports) {
  for (const Field& field : container["ports"].items()) {
    std::int64_t port = field["hostPort"].integer(0, kLastPort).value_or(0);
    if (host_network) {
      const std::int64_t inside = field["containerPort"].required().integer(1, kLastPort).value_or(0);
      if (port != 0 && port != inside) field["hostPort"].fail("bad-value", "must equal containerPort with hostNetwork");
      port = inside;
    }
    if (port == 0) continue;
    const std::string protocol = field["protocol"].one_of({"TCP", "UDP", "SCTP"});
    const std::string address = field["hostIP"].text();
    ports.push_back({port, protocol.empty() ? "TCP" : protocol, address == "0.0.0.0" ? "" : address});
  }
}

// An init container's ports count only if it is a sidecar.
std::vector<HostPort> read_host_ports(const Field& spec, const Reading& reading) {
  const bool host_network = spec["hostNetwork"].boolean();
  std::vector<HostPort> ports;
  for (const Field& container : spec["containers"].items()) add_host_ports(container, host_network, ports);
  for (const Field& container : spec["initContainers"].items()) {
    if (container["restartPolicy"].text() == "Always" && reading.kubernetes >= release(1, 29)) {
      add_host_ports(container, host_network, ports);
    }
  }
  return ports;
}

}  // namespace

void read_pod_relations(const Field& spec, const Reading& reading, PodTemplate& pod) {
  pod.affinity = read_pod_terms(spec["affinity"]["podAffinity"], pod.labels, reading);
  pod.anti_affinity = read_pod_terms(spec["affinity"]["podAntiAffinity"], pod.labels, reading);
  pod.spread = read_spread(spec["topologySpreadConstraints"], "DoNotSchedule", pod.labels, reading);
  if (reading.survey.needs_preferences) pod.preferences = read_preferences(spec, pod.labels, reading);
  pod.host_ports = read_host_ports(spec, reading);
}

}  // namespace kr::kube
