#include "kube/objects/workloads/hooks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <tuple>

#include "base/text.hpp"

namespace kr::kube {
namespace {

constexpr const char* kHelmHook = "helm.sh/hook";
constexpr const char* kArgoHook = "argocd.argoproj.io/hook";
constexpr const char* kArgoWave = "argocd.argoproj.io/sync-wave";

enum class Phase : std::uint8_t { Before, Main, After };

Field annotation_of(const Object& object, const char* key) {
  const Field annotations = object.root["metadata"]["annotations"];
  static Field missing;
  return annotations.is_mapping() ? annotations[key] : missing;
}

std::vector<std::string> words_in(const Field& list) {
  std::vector<std::string> words;
  boost::split(words, list.text(), boost::is_any_of(","));
  for (std::string& word : words) boost::trim(word);
  std::erase(words, "");
  return words;
}

bool has_policy(const Object& hook, const char* of_helm, const char* of_argo) {
  return std::ranges::count(words_in(annotation_of(hook, "helm.sh/hook-delete-policy")), of_helm) > 0 ||
         std::ranges::count(words_in(annotation_of(hook, "argocd.argoproj.io/hook-delete-policy")), of_argo) > 0;
}

// Both tools pass over a hook that they do not know, so that the object would silently never be applied.
std::vector<std::string> known_words_in(const Field& list, const std::vector<std::string>& known, bool folds_case) {
  std::vector<std::string> words = words_in(list);
  for (std::string& word : words) {
    if (folds_case) boost::to_lower(word);
    if (std::ranges::count(known, word) == 0)
      list.fail("bad-value", fmt::format("has '{}', which is no hook", word), suggest_or_list(word, known, "hooks"));
  }
  return words;
}

// Argo CD cannot tell an install from an upgrade, and runs Helm's hooks for both.
std::set<Phase> phases_of(const Object& object, bool is_by_argo, bool is_upgrade) {
  static const std::vector<std::string> of_argo{"PreSync", "Sync",      "PostSync",  "SyncFail",
                                                "Skip",    "PreDelete", "PostDelete"};
  static const std::vector<std::string> of_helm{"pre-install", "post-install", "pre-upgrade",  "post-upgrade",
                                                "pre-delete",  "post-delete",  "pre-rollback", "post-rollback",
                                                "test",        "test-success", "test-failure", "crd-install"};
  if (!is_hook(object)) return {Phase::Main};
  std::set<Phase> phases;
  const Field argo = annotation_of(object, kArgoHook);
  for (const std::string& word : argo.empty() ? known_words_in(annotation_of(object, kHelmHook), of_helm, true)
                                              : known_words_in(argo, of_argo, false)) {
    const bool is_due = (word.ends_with("-install") && (is_by_argo || !is_upgrade)) ||
                        (word.ends_with("-upgrade") && (is_by_argo || is_upgrade));
    if (word == "PreSync" || (is_due && word.starts_with("pre-"))) phases.insert(Phase::Before);
    if (word == "Sync") phases.insert(Phase::Main);
    if (word == "PostSync" || (is_due && word.starts_with("post-"))) phases.insert(Phase::After);
  }
  return phases;
}

// Both tools take what is no whole number for 0.
std::int64_t weight_of(const Object& object, bool is_by_argo) {
  const Field wave = annotation_of(object, kArgoWave);
  if (!wave && !is_by_argo && !is_hook(object)) return 0;
  return parse_integer((wave ? wave : annotation_of(object, "helm.sh/hook-weight")).text()).value_or(0);
}

bool is_argos(const Object* object) {
  return !annotation_of(*object, kArgoHook).empty() || annotation_of(*object, kArgoWave);
}

std::string release_label(const Object& object) {
  const Field labels = object.root["metadata"]["labels"];
  return labels.is_mapping() ? labels["app.kubernetes.io/instance"].text(labels["release"].text()) : "";
}

// Where only one release is named, the objects that name none are its too.
std::map<std::string, std::vector<const Object*>> by_release(const std::vector<const Object*>& objects) {
  std::map<std::string, std::vector<const Object*>> releases;
  for (const Object* object : objects) releases[release_label(*object)].push_back(object);
  if (releases.size() == 2 && releases.contains("")) return {{releases.rbegin()->first, objects}};
  return releases;
}

// Helm runs one hook at a time, by weight, name and kind. Argo CD applies all of a wave together.
struct Place {
  Phase phase;
  std::int64_t weight;
  std::string name{};
  bool has_pods = false;
  std::string kind{};

  bool operator<(const Place& other) const {
    return std::tie(phase, weight, name, has_pods, kind) <
           std::tie(other.phase, other.weight, other.name, other.has_pods, other.kind);
  }
};

std::string name_of(const Place& place, bool is_by_argo, bool is_upgrade) {
  const bool is_before = place.phase == Phase::Before;
  if (is_by_argo) {
    const char* phase = place.phase == Phase::Main ? "Sync" : is_before ? "PreSync" : "PostSync";
    return fmt::format("wave {} of the {} phase", place.weight, phase);
  }
  if (place.phase == Phase::Main) return "the objects that are not hooks";
  return fmt::format("the {}-{} hook {} {}", is_before ? "pre" : "post", is_upgrade ? "upgrade" : "install", place.kind,
                     place.name);
}

// These are in no namespace, whatever their metadata say.
Identity key_of_turn(const Origin& origin) {
  const bool is_global = is_one_of(origin.kind, {"Namespace", "PriorityClass", "StorageClass"});
  return {origin.kind, is_global ? "" : origin.name_space, origin.name};
}

class ReleasePlanner {
 public:
  ReleasePlanner(const std::vector<const Object*>& objects, bool is_upgrade, Plan& plan)
      : is_by_argo_(std::ranges::any_of(objects, is_argos)), is_upgrade_(is_upgrade), plan_(plan) {
    for (const Object* object : objects) place(*object);
  }

  void add_stages(const std::string& release, const std::function<bool(const Object&)>& is_there, bool helm_waits) {
    int rank = 0;
    for (const auto& [place, objects] : places_) {
      const bool is_hook_stage = is_by_argo_ || place.phase != Phase::Main;
      const Stage& stage = plan_.stages.emplace_back(Stage{release, name_of(place, is_by_argo_, is_upgrade_), objects,
                                                           !is_by_argo_, place.phase == Phase::After, is_hook_stage,
                                                           is_by_argo_ || (helm_waits && !is_hook_stage)});
      for (const Object* object : objects) {
        const Turn turn = turn_of(*object, stage, place.phase, rank, is_there(*object));
        Turn& known = plan_.turns.emplace(key_of_turn(object->origin), turn).first->second;
        known.rank = std::min(known.rank, turn.rank);
        known.gone_by = turn.gone_by;
        known.goes_with_the_sync = turn.goes_with_the_sync;
      }
      ++rank;
    }
  }

 private:
  void place(const Object& object) {
    const std::set<Phase> phases = phases_of(object, is_by_argo_, is_upgrade_);
    if (phases.empty()) plan_.left_out.push_back(&object);
    for (const Phase phase : phases) {
      Place place{phase, weight_of(object, is_by_argo_)};
      if (!is_by_argo_ && phase != Phase::Main)
        place = {phase, place.weight, object.origin.name, is_workload_kind(object.origin.kind), object.origin.kind};
      places_[place].push_back(&object);
    }
  }

  // Helm deletes the hooks of one phase together, once all have succeeded.
  [[nodiscard]] Turn turn_of(const Object& object, const Stage& stage, Phase phase, int rank, bool is_there) const {
    const std::string& kind = object.origin.kind;
    const bool ends = kind == "Job" || (kind == "Pod" && is_hook(object));
    Turn turn{stage.release, rank, kind != "CronJob" && (ends ? stage.awaits_jobs : stage.awaits_apps)};
    const bool goes = is_hook(object) && goes_once_it_succeeds(object);
    turn.goes_with_the_sync = goes && is_by_argo_;
    if (goes && !is_by_argo_)
      turn.gone_by = std::ranges::count_if(places_, [&](const auto& each) { return each.first.phase <= phase; });
    // A hook that is kept is there from its last run.
    if (is_there && !goes && !is_workload_kind(kind)) turn.rank = 0;
    // Argo CD moves a Namespace up to the first object that is in it.
    if (is_by_argo_ && kind == "Namespace") turn.rank = 0;
    return turn;
  }

  bool is_by_argo_;
  bool is_upgrade_;
  Plan& plan_;
  std::map<Place, std::vector<const Object*>> places_;
};

}  // namespace

bool is_hook(const Object& object) {
  return !annotation_of(object, kHelmHook).empty() || !annotation_of(object, kArgoHook).empty();
}

std::string occasion_of(const Object& object) {
  if (!is_one_of(object.origin.kind, {"Job", "Pod", "ConfigMap", "Secret", "ServiceAccount"})) return {};
  return annotation_of(object, kArgoHook).text(annotation_of(object, kHelmHook).text());
}

bool is_run_anew(const Object& object) {
  return (object.is("batch", "Job") || object.is("", "Pod")) && is_hook(object);
}

bool goes_once_it_succeeds(const Object& hook) { return has_policy(hook, "hook-succeeded", "HookSucceeded"); }

// It is the default.
bool makes_way_for_its_next_run(const Object& hook) {
  return has_policy(hook, "before-hook-creation", "BeforeHookCreation") ||
         !(goes_once_it_succeeds(hook) || has_policy(hook, "hook-failed", "HookFailed"));
}

std::vector<const Object*> never_applied(const Plan& plan) {
  std::vector<const Object*> hooks = plan.left_out;
  std::erase_if(hooks, [&](const Object* hook) {
    return plan.turns.contains(key_of_turn(hook->origin)) ||
           std::ranges::any_of(plan.unstaged,
                               [&](const Object* other) { return is_same_name(other->origin, hook->origin); });
  });
  return hooks;
}

std::vector<const Object*> held_back_by(const Object& object, const Plan& plan) {
  const auto own = plan.turns.find(key_of_turn(object.origin));
  if (own == plan.turns.end() || !own->second.is_awaited) return {};
  std::vector<const Object*> later;
  std::set<Identity> applied;
  std::int64_t rank = 0;
  for (const Stage& stage : plan.stages) {
    if (stage.release != own->second.release) continue;
    for (const Object* other : stage.objects) {
      if (applied.insert(identity_of(other->origin)).second && rank > own->second.rank) later.push_back(other);
    }
    ++rank;
  }
  return later;
}

Plan plan_for(const std::vector<Object>& objects, const std::function<bool(const Object&)>& is_there,
              const std::function<bool(const Object&)>& is_live, bool helm_waits) {
  const auto is_staged = [](const Object* object) { return is_hook(*object) || is_argos(object); };
  std::vector<const Object*> fresh;
  for (const Object& object : objects) {
    if (!is_live(object)) fresh.push_back(&object);
  }
  Plan plan;
  std::set<const Object*> planned;
  for (const auto& [release, members] : by_release(std::ranges::any_of(fresh, is_staged) ? fresh : decltype(fresh)())) {
    if (std::ranges::none_of(members, is_staged)) continue;
    const bool is_upgrade = std::ranges::any_of(members, [&](const Object* object) { return is_there(*object); });
    ReleasePlanner(members, is_upgrade, plan).add_stages(release, is_there, helm_waits);
    planned.insert(members.begin(), members.end());
  }
  for (const Object& object : objects) {
    if (!planned.contains(&object)) plan.unstaged.push_back(&object);
  }
  return plan;
}

}  // namespace kr::kube
