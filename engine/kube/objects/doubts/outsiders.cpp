#include "kube/objects/doubts/outsiders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

// Nobody has checked these objects against a schema, so a field of an unexpected type counts as missing.
Field reach(Field field, Words path) {
  for (const std::string_view key : path) field = field.is_mapping() ? field[key] : Field();
  return field;
}

std::string word_at(const Field& field, Words path) {
  const Field found = reach(field, path);
  return found.is_scalar() ? found.text() : "";
}

std::vector<Field> entries_of(const Field& field) {
  return field.type() == Field::Type::List ? field.items() : std::vector<Field>();
}

bool lists_one_of(const Field& list, Words words) {
  return std::ranges::any_of(entries_of(list), [&](const Field& item) { return is_one_of(word_at(item, {}), words); });
}

void visit_members(const Field& field, const std::function<void(const Field&)>& visit) {
  for (const Field& item : entries_of(field)) visit_members(item, visit);
  if (!field.is_mapping()) return;
  for (const Field& member : field.members()) {
    visit(member);
    visit_members(member, visit);
  }
}

// A label selector, or plain labels, or a mapping that holds either. One that cannot be read may select anything.
std::optional<Term> requirements_in(const Field& field) {
  if (!field.is_mapping()) return {};
  for (const char* inner : {"labelSelector", "labelSelectors", "labels"}) {
    if (field[inner].is_mapping()) return requirements_in(field[inner]);
  }
  try {
    const bool is_plain = !field["matchLabels"] && !field["matchExpressions"];
    return is_plain ? requiring(read_labels(field)) : read_label_selector(field);
  } catch (const InputError&) {
    return Term{};
  }
}

Labels labels_in(const Field& field) {
  Labels labels;
  visit_members(field, [&](const Field& label) { labels.emplace(label.key(), word_at(label, {})); });
  return labels;
}

LabelSelector all_pods_in(const std::string& name_space) {
  return name_space.empty() ? LabelSelector{Term{}} : LabelSelector{Term{}, std::set{name_space}};
}

class Outsider {
 public:
  explicit Outsider(const Reading& reading)
      : object_(reading.object), spec_(object_.root["spec"]), survey_(reading.survey) {}

  std::optional<Influence> read() {
    const std::string& kind = object_.origin.kind;
    if (object_.is("", "Namespace")) {
      read_namespace();
    } else if (object_.group == "admissionregistration.k8s.io") {
      read_admission_policy(kind.starts_with("Mutating"));
    } else if (kind == "KubeSchedulerConfiguration" || object_.is("", "ConfigMap")) {
      read_scheduler_configuration();
    } else if (object_.group == "argoproj.io" && kind.starts_with("Application")) {
      read_argo_application(kind == "Application" ? spec_ : reach(spec_, {"template", "spec"}));
    } else if (object_.group.ends_with(".toolkit.fluxcd.io")) {
      read_flux_release();
    } else if (kind == "ClusterResourceQuota") {
      note("it can refuse pods").selectors.push_back(all_pods_in(""));
    } else if (object_.group == "karpenter.sh" && kind == "Provisioner") {
      note("it adds and removes nodes", Sway::Places).selectors.push_back(all_pods_in(""));
    } else if (word_at(spec_, {"updatePolicy", "updateMode"}) != "Off") {
      read_by_convention();
    }
    return std::move(influence_);
  }

 private:
  // The first remark stands, with the strongest sway.
  Influence& note(std::string_view what, Sway sway = Sway::Hinders) {
    const Origin& origin = object_.origin;
    if (!influence_) influence_ = {remark_on(origin, fmt::format("{}, which is not modelled", what)), {origin}};
    influence_->sway = std::max(influence_->sway, sway);
    return *influence_;
  }

  void read_namespace() {
    const Origin& origin = object_.origin;
    if (reach(object_.root, {"metadata", "deletionTimestamp"}))
      note("it is being deleted, along with all that is in it").selectors.push_back(all_pods_in(origin.name));
    for (const char* key : {"scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector"}) {
      if (!word_at(object_.root, {"metadata", "annotations", key}).empty())
        note("it gives its pods a node selector", Sway::Places).selectors.push_back(all_pods_in(origin.name));
    }
  }

  static bool intercepts_pods(const Field& rule) {
    return lists_one_of(reach(rule, {"apiGroups"}), {"", "*", "apps", "batch"}) &&
           lists_one_of(reach(rule, {"resources"}),
                        {"*", "*/*", "pods", "pods/*", "pods/binding", "pods/eviction", "pods/status", "deployments",
                         "replicasets", "statefulsets", "daemonsets", "jobs", "cronjobs"});
  }

  void read_admission_policy(bool mutates) {
    const Field constraints = reach(spec_, {"matchConstraints"});
    if (std::ranges::none_of(entries_of(reach(constraints, {"resourceRules"})), intercepts_pods)) return;
    const Term of_namespace = requirements_in(reach(constraints, {"namespaceSelector"})).value_or(Term{});
    std::set<std::string> namespaces;
    for (const auto& [name, labels] : survey_.namespaces) {
      // Without its Namespace, only the label with its name is known.
      const auto may_be_met = [&, &name = name, &labels = labels](const Requirement& requirement) {
        return meets_all({requirement}, labels) ||
               (!labels.contains(requirement.key) && !survey_.declared_namespaces.contains(name));
      };
      if (std::ranges::all_of(of_namespace, may_be_met)) namespaces.insert(name);
    }
    note(mutates ? "it can change or refuse pods" : "it can refuse pods", mutates ? Sway::Places : Sway::Hinders)
        .selectors.push_back({requirements_in(reach(constraints, {"objectSelector"})).value_or(Term{}), namespaces});
  }

  void read_scheduler_configuration() {
    std::optional<Object> configuration = object_;
    if (object_.is("", "ConfigMap")) {
      configuration =
          object_held_in(object_.root["data"].members(), "kubescheduler.config.k8s.io", "KubeSchedulerConfiguration");
    }
    if (!configuration) return;
    const auto changes_the_default = [](const Field& profile) {
      return is_one_of(word_at(profile, {"schedulerName"}), {"", "default-scheduler"}) &&
             (reach(profile, {"plugins"}) || reach(profile, {"pluginConfig"}));
    };
    const Field& root = configuration->root;
    if (std::ranges::any_of(entries_of(root["profiles"]), changes_the_default) || !root["extenders"].empty())
      note("it changes how the scheduler picks nodes", survey_.needs_preferences ? Sway::Rewrites : Sway::Places)
          .selectors.push_back(all_pods_in(""));
  }

  // There is nothing for it to undo until something edits a workload.
  void note_reconciler(const std::string& name_space) {
    note("it undoes changes to what it has applied", survey_.has_edits ? Sway::Rewrites : Sway::Hinders)
        .selectors.push_back(all_pods_in(name_space.find("{{") == std::string::npos ? name_space : ""));
  }

  void read_argo_application(const Field& application) {
    const Field heals = reach(application, {"syncPolicy", "automated", "selfHeal"});
    if (heals.type() == Field::Type::Boolean && heals.boolean())
      note_reconciler(word_at(application, {"destination", "namespace"}));
  }

  void read_flux_release() {
    const std::string target = word_at(spec_, {"targetNamespace"});
    if (object_.origin.kind == "Kustomization") note_reconciler(target);
    if (word_at(spec_, {"driftDetection", "mode"}) == "enabled")
      note_reconciler(target.empty() ? object_.origin.name_space : target);
  }

  void read_reference(const Field& field) {
    const std::string name = word_at(field, {"name"});
    std::string kind = word_at(field, {"kind"});
    if (kind.empty() && field.key() == "scaleTargetRef") kind = "Deployment";
    if (name.empty() || !is_workload_kind(kind)) return;
    const std::string name_space = word_at(field, {"namespace"});
    const bool only_resizes = object_.origin.kind == "VerticalPodAutoscaler";
    note(fmt::format("it acts on {} {}", kind, name), only_resizes ? Sway::Places : Sway::Rewrites)
        .targets.push_back({kind, name, name_space.empty() ? object_.origin.name_space : name_space});
  }

  void read_by_convention() {
    visit_members(spec_, [&](const Field& field) {
      const std::string& key = field.key();
      if (key.ends_with("Ref") || key == "target") read_reference(field);
      if (key == "kinds" && std::ranges::any_of(entries_of(field), [](const Field& kind) {
            return word_at(kind, {}) == "*" || is_workload_kind(word_at(kind, {}));
          }))
        note("it is a policy for pods", Sway::Places).selectors.push_back(all_pods_in(""));
      if (is_one_of(key, {"template", "podTemplate"}) && reach(field, {"spec", "containers"})) {
        Influence& influence = note("it makes pods");
        influence.targets.push_back(object_.origin);
        influence.reaches_unmodelled_targets = true;
        // In a dump they are there to be read.
        if (!object_.root["metadata"]["uid"]) influence.makes_pods = labels_in(reach(field, {"metadata", "labels"}));
      }
    });
    for (const char* key : {"selector", "podSelector", "workloadSelector", "labelSelector"}) {
      const std::optional<Term> requirements = requirements_in(reach(spec_, {key}));
      // Whether its kind has namespaces is not known.
      if (requirements) note("it selects pods").selectors.push_back({requirements, namespaces_in_reach()});
    }
  }

  [[nodiscard]] std::optional<std::set<std::string>> namespaces_in_reach() const {
    if (object_.root["metadata"]["namespace"].empty() || reach(spec_, {"selector", "namespaces"}) ||
        reach(spec_, {"namespaceSelector"}))
      return {};
    return std::set{object_.origin.name_space};
  }

  const Object& object_;
  Field spec_;
  const Survey& survey_;
  std::optional<Influence> influence_;
};

}  // namespace

std::optional<Influence> influence_of(const Reading& reading) { return Outsider(reading).read(); }

void note_outside_owner(const Reading& reading, const Owners& owners) {
  const Object& object = reading.object;
  const Origin& origin = object.origin;
  const bool has_pods = is_workload_kind(origin.kind) || is_one_of(origin.kind, {"HorizontalPodAutoscaler"});
  const Field reference = has_pods ? controller_of(object.root["metadata"]) : Field();
  if (!reference || owners.owner_of(object) != nullptr) return;
  const Origin owner{reference["kind"].text(), reference["name"].text(), origin.name_space};
  const bool is_custom = reference["apiVersion"].text().find('.') != std::string::npos;
  // The pods of the first two only take room, and a CronJob leaves a Job alone once it has made it.
  if (is_custom ? reading.survey.models_custom_resources : is_one_of(owner.kind, {"DaemonSet", "Node", "CronJob"}))
    return;
  reading.notes.influences.push_back(
      {.remark = reading.remark_at(reference.span(),
                                   fmt::format("its owner, {} {}, is not modelled", owner.kind, owner.name)),
       .causes = {owner},
       .sway = Sway::Rewrites,
       .targets = {origin}});
}

}  // namespace kr::kube
