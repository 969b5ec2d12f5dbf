#include "kube/history/edits.hpp"

#include <fmt/core.h>

#include "kube/objects/workloads/apps.hpp"
#include "kube/objects/workloads/budgets.hpp"
#include "kube/objects/workloads/owners.hpp"
#include "kube/objects/workloads/workloads.hpp"
#include "kube/remedies/patch.hpp"

namespace kr::kube::history {
namespace {

// The loader leaves out a pod that is for another scheduler. Here it stays, and its binding comes from outside.
std::vector<Field> without_scheduler_names(const std::vector<Field>& documents) {
  const std::vector<Object> objects = read_objects(documents);
  Patch patch;
  for (const Object& object : objects) {
    if (!is_workload(object) && !app_kind(object)) continue;
    Spot spec = Spot(object)["spec"];
    if (object.origin.kind == "CronJob") spec = spec["jobTemplate"]["spec"];
    if (object.origin.kind != "Pod") spec = spec["template"]["spec"];
    if (spec["schedulerName"]) patch.push_back(removal(spec["schedulerName"]));
  }
  return patched(documents, patch);
}

class EditFinder {
 public:
  // `lives` are those of the real objects with its name.
  EditFinder(const Object& written, const std::vector<const Life*>& lives, std::vector<UserEdit>& edits)
      : written_(written), first_(lives.front()->front()), edits_(edits) {
    if (is_created_by_an_event()) apply(first_, "is created", written.root);
    for (const Life* life : lives) {
      if (life != lives.front()) create_again(life->front());
      follow(*life);
    }
  }

  // Others can be there from the start, since all that they bring about is observed.
  [[nodiscard]] bool is_created_by_an_event() const {
    const Field& root = written_.root;
    return (written_.is("", "Pod") || is_budget(written_)) && root["kind"] && !root["metadata"]["uid"] &&
           !root["status"]["phase"];
  }

 private:
  [[nodiscard]] bool is_deleted_by_outside() const { return written_.is("", "Pod") || written_.is("batch", "Job"); }

  void apply(const WatchEvent& at, const std::string& what, const Field& document) {
    const Span& span = at.object.root.span();
    edits_.push_back({&at, what, {place(span), span, without_scheduler_names({document})}});
  }

  [[nodiscard]] Event naming(EventKind kind, const WatchEvent& at) const {
    const Origin& origin = written_.origin;
    return {.span = at.object.root.span(), .kind = kind, .target = origin.kind + "/" + qualified_name(origin)};
  }

  void create_again(const WatchEvent& at) {
    if (!is_deleted_by_outside()) return apply(at, "is created", as_written(at));
    edits_.push_back({nullptr, {}, naming(EventKind::Deletes, at)});
    apply(at, "is created", at.object.root);
  }

  // The API server adds defaults, and a rollback has to be known for the template that the manifests have.
  [[nodiscard]] Field as_written(const WatchEvent& at) const {
    if (!app_kind(written_) || !at["spec"]["template"].same_as(first_["spec"]["template"])) return at.object.root;
    const Edit edit = setting(Spot(at.object)["spec"]["template"], written_.root["spec"]["template"].value());
    return patched({at.object.root}, {edit}).front();
  }

  void follow(const Life& life) {
    for (size_t i = 1; i < life.size() && !written_.is("", "Pod"); ++i) {
      const WatchEvent& now = life[i];
      if (now.is_going()) {
        if (!is_deleted_by_outside()) edits_.push_back({&now, "is deleted", naming(EventKind::Deletes, now)});
        return;
      }
      compare(life[i - 1]["spec"], now);
    }
  }

  void compare(const Field& before, const WatchEvent& now) {
    const auto differs = [&](const char* key) { return !before[key].same_as(now["spec"][key]); };
    if (written_.is("batch", "Job")) {
      for (const char* key : {"parallelism", "completions", "suspend", "backoffLimit", "activeDeadlineSeconds"}) {
        if (differs(key)) now["spec"][key].fail("unmodelled-edit", "changes, and an edit of a Job is not modelled");
      }
    } else if (!app_kind(written_)) {
      if (!before.same_as(now["spec"])) apply(now, "is edited", now.object.root);
    } else if (differs("template") || differs("strategy") || differs("updateStrategy") || differs("paused")) {
      apply(now, "gets another template", as_written(now));
    } else if (differs("replicas")) {
      Event event = naming(EventKind::Scales, now);
      event.replicas = now["spec"]["replicas"].integer().value_or(1);
      edits_.push_back({&now, fmt::format("is scaled to {}", event.replicas), event});
    }
  }

  const Object& written_;
  const WatchEvent& first_;
  std::vector<UserEdit>& edits_;
};

size_t place_of(const std::vector<UserEdit>& edits, size_t index) {
  return (edits[index].at == nullptr ? edits[index + 1] : edits[index]).at->index;
}

}  // namespace

bool is_made_from(const WatchEvent& event, const Origin& written) {
  const Origin& real = event.object.origin;
  return real.kind == written.kind && real.name_space == written.name_space &&
         (real.name == written.name ||
          (event["metadata"]["generateName"].text() == written.name && !controller_of(event["metadata"])));
}

std::vector<UserEdit> take_edits(const History& history, Recipe& recipe) {
  recipe.manifests = without_scheduler_names(recipe.manifests);
  const std::vector<Object> objects = read_objects(recipe.manifests);
  Owners owners;
  owners.add(objects);
  std::vector<UserEdit> found;
  Patch created;
  for (const Object& object : objects) {
    if (!(is_workload(object) || app_kind(object) || is_budget(object)) || owners.owner_of(object) != nullptr) continue;
    std::vector<const Life*> lives = history.of(object.origin.kind);
    std::erase_if(lives, [&](const Life* life) { return !is_made_from(life->front(), object.origin); });
    if (!lives.empty() && EditFinder(object, lives, found).is_created_by_an_event())
      created.push_back(removal(Spot(object)));
  }
  recipe.manifests = patched(recipe.manifests, created);

  std::multimap<size_t, UserEdit> ordered;
  for (size_t index = 0; index < found.size(); ++index) ordered.emplace(place_of(found, index), found[index]);
  std::vector<UserEdit> edits;
  recipe.choices.events.clear();
  for (const auto& [place, edit] : ordered) {
    edits.push_back(edit);
    recipe.choices.events.push_back(edit.event);
  }
  return edits;
}

void observe_edits(const std::vector<UserEdit>& edits, const Cluster& cluster, const History& history, Script& script) {
  for (size_t index = 0; index < edits.size(); ++index) {
    const auto& [at, what, event] = edits[index];
    if (at == nullptr) continue;
    Observation& observation = script.changes_at(*at, what);
    observation.agent = Observation::Agent::Outside;
    observation.outside_actions = {"user.apply", "user.scale", "user.delete"};
    observation.changes.push_back({event_cell(index, "applied"), 1});
    if (event.kind != EventKind::Deletes) continue;
    // In the model a Deployment's ReplicaSets, and a CronJob's Jobs, go with it.
    for (size_t workload = 0; workload < cluster.workloads.size(); ++workload) {
      if (!is_made_from(*at, cluster.workloads[workload].origin)) continue;
      if (history.has("ReplicaSet")) observation.side_effects.push_back({workload_cell(workload, "size"), 0});
      if (history.has("Job")) observation.side_effects.push_back({workload_cell(workload, "in_progress"), 0});
    }
  }
}

}  // namespace kr::kube::history
