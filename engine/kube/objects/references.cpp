#include "kube/objects/references.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "base/text.hpp"

namespace kr::kube {
namespace {

std::string in_lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string reference_to(const Origin& origin, bool with_namespace) {
  return fmt::format("{}/{}{}", origin.kind, with_namespace ? origin.name_space + "/" : "", origin.name);
}

std::string nearest_object(const std::string& kind, const std::string& name, const std::vector<Origin>& candidates) {
  constexpr size_t kMostOffered = 12;
  const bool with_namespace = name.find('/') != std::string::npos;
  const std::string bare = name.substr(name.find('/') + 1);
  std::vector<std::string> of_kind;
  std::vector<std::string> all;
  std::string namesake;
  std::string proper_kind = kind;
  for (const Origin& origin : candidates) {
    all.push_back(reference_to(origin, with_namespace));
    const bool is_of_kind = names_kind(kind, origin.kind);
    if (origin.name == bare && (namesake.empty() || is_of_kind)) namesake = all.back();
    if (!is_of_kind) continue;
    of_kind.push_back(all.back());
    proper_kind = origin.kind;
  }
  if (!namesake.empty()) return fmt::format("did you mean '{}'?", namesake);
  std::vector<std::string>& offered = of_kind.empty() ? all : of_kind;
  if (std::string hint = suggest(proper_kind + "/" + name, offered); !hint.empty() || offered.empty()) return hint;
  if (const size_t count = offered.size(); count > kMostOffered) {
    offered.resize(kMostOffered);
    offered.push_back(fmt::format("and {} more", count - kMostOffered));
  }
  return "the choices are " + join(offered);
}

}  // namespace

bool names_kind(const std::string& word, const std::string& kind) {
  static const std::map<std::string, std::string> short_names{{"cj", "cronjob"},
                                                              {"deploy", "deployment"},
                                                              {"ds", "daemonset"},
                                                              {"no", "node"},
                                                              {"po", "pod"},
                                                              {"pdb", "poddisruptionbudget"},
                                                              {"rs", "replicaset"},
                                                              {"rc", "replicationcontroller"},
                                                              {"sts", "statefulset"},
                                                              {"svc", "service"},
                                                              {"hpa", "horizontalpodautoscaler"},
                                                              {"limits", "limitrange"},
                                                              {"ns", "namespace"},
                                                              {"pv", "persistentvolume"},
                                                              {"pvc", "persistentvolumeclaim"},
                                                              {"quota", "resourcequota"},
                                                              {"vpa", "verticalpodautoscaler"}};
  const std::string given = in_lower_case(word.substr(0, word.find('.')));
  const std::string singular = in_lower_case(kind);
  if (const auto full = short_names.find(given); full != short_names.end() && full->second == singular) return true;
  return given == singular || given == singular + "s" || given == singular + "es" ||
         (singular.ends_with('y') && given == singular.substr(0, singular.size() - 1) + "ies");
}

bool names_object(const std::string& name, const Origin& object) {
  return name == object.name || name == object.name_space + "/" + object.name;
}

std::vector<Origin> named_objects(const Cluster& cluster) {
  std::vector<Origin> objects;
  std::set<std::tuple<std::string, std::string, std::string>> seen;
  const auto add = [&](const Origin& origin) {
    if (seen.emplace(origin.kind, origin.name_space, origin.name).second) objects.push_back(origin);
  };
  for (const Workload& workload : cluster.workloads) {
    const Origin& origin = workload.origin;
    add(origin);
    for (const PresentPod& pod : workload.present) add({"Pod", pod.name, origin.name_space, origin.file, origin.line});
  }
  for (const DisruptionBudget& budget : cluster.budgets) add(budget.origin);
  for (const CustomResource& custom : cluster.customs) add(custom.origin);
  return objects;
}

Origin find_object(const Setting& reference, const std::vector<Origin>& candidates) {
  const size_t slash = reference.text.find('/');
  const std::string kind = reference.text.substr(0, slash);
  const std::string name = slash == std::string::npos ? "" : reference.text.substr(slash + 1);
  if (kind.empty() || name.empty()) {
    refuse("bad-value", fmt::format("'{}' is not KIND/NAME or KIND/NAMESPACE/NAME", reference.text), reference.span,
           nearest_object({}, reference.text, candidates));
  }
  std::vector<const Origin*> found;
  std::vector<std::string> in_full;
  for (const Origin& origin : candidates) {
    if (!names_kind(kind, origin.kind) || !names_object(name, origin)) continue;
    found.push_back(&origin);
    in_full.push_back(reference_to(origin, true));
  }
  if (found.empty()) {
    refuse("unknown-object", fmt::format("there is no {} among the objects that are modelled", reference.text),
           reference.span, nearest_object(kind, name, candidates));
  }
  if (found.size() > 1) {
    refuse("ambiguous-object", fmt::format("{} could be any of {} objects", reference.text, found.size()),
           reference.span, "write " + join(in_full, " or "));
  }
  return *found.front();
}

}  // namespace kr::kube
