#include "kube/history/operator_question.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/text.hpp"
#include "kube/objects/workloads/owners.hpp"
#include "kube/resources/operator_model.hpp"
#include "language/operators/lower.hpp"

namespace kr::kube::history {
namespace {

using operators::Census;
using Texts = std::map<std::string, std::string>;  // By the path in the view of models/operators/history.kr.

constexpr const char* kReadyReplicas = "status.readyReplicas";

// Missing fields are left out.
void add_texts(const operators::Written& written, const std::string& path, Texts& texts) {
  if (written.is_scalar) texts[path] = written.text;
  for (const auto& [key, member] : written.members) add_texts(member, fmt::format("{}.{}", path, key), texts);
}

Texts texts_at(const WatchEvent& event) {
  if (event.deleted) return {};
  const Field metadata = event["metadata"];
  Texts texts{{"it.present", "true"}};
  if (metadata["deletionTimestamp"]) texts["it.deleting"] = "true";
  if (!metadata["ownerReferences"].empty()) texts["it.is_owned"] = "true";
  for (const std::string& finalizer : metadata["finalizers"].texts()) texts["it.finalizers." + finalizer] = "true";
  add_texts(fields_of(event.object), "it", texts);
  if (event.object.group == "apps")
    texts[std::string("it.") + kReadyReplicas] = event["status"]["readyReplicas"].text();
  return texts;
}

// What the model waits for has to be followed, or any write that depends on it could be missing unnoticed.
std::vector<std::string> paths_of(const Census& census, const std::string& kind) {
  std::vector<std::string> paths = census.paths.at(kind);
  if ((kind == "Deployment" || kind == "StatefulSet") && census.mentioned.contains("readyReplicas"))
    paths.emplace_back(kReadyReplicas);
  return paths;
}

std::string phrase_for(const std::string& path, const std::string& text) {
  constexpr std::string_view kFinalizers = "finalizers.";
  if (path.starts_with(kFinalizers))
    return (text.empty() ? "no finalizer " : "the finalizer ") + path.substr(kFinalizers.size());
  if (path == "is_owned") return text.empty() ? "no owner" : "an owner";
  if (path == "deleting") return "a deletionTimestamp";
  return text.empty() ? "no " + path : fmt::format("{} {}", path, text);
}

// A watch opens with each object as it is by then.
bool has_a_past(const WatchEvent& first) {
  const auto wrote_status = [](const Field& manager) { return manager["subresource"].text() == "status"; };
  return first.is_going() || first["metadata"]["generation"].text("1") != "1" ||
         (first.object.group == "apps" && first["status"]["observedGeneration"]) ||
         std::ranges::any_of(first["metadata"]["managedFields"].items(), wrote_status);
}

[[noreturn]] void refuse_as_late(const std::string& name, const WatchEvent& evidence) {
  refuse("late-history", printable(fmt::format("the history begins after {} was created", name)),
         evidence.object.root.span(), "start the watches before the first object that is reconciled is created");
}

class Observer {
 public:
  Observer(const History& history, const Census& census) : history_(history), census_(census) {}

  Observations observe() {
    Observations all;
    for (const auto& [kind, slots] : census_.slots) {
      for (size_t slot = 0; slot < slots.size() && is_followed(kind); ++slot) {
        for (const std::string& path : paths_of(census_, kind))
          all.followed.push_back({"see_" + kind, slot, "it." + path});
      }
    }
    std::ranges::for_each(history_.lives, [&](const Life& life) { add(life); });
    for (auto& [index, observation] : in_order_) all.sequence.push_back(std::move(observation));
    if (all.sequence.empty()) refuse("nothing-to-check", "nothing that is modelled happens in this history");
    all.sequence.push_back({.conditions = {{{"see_reconcilers", 0, "are_done"}, 1}},
                            .span = all.sequence.back().span,
                            .text = "the history ends here, and the model has more to do",
                            .advice = "stop the watches only once the cluster is quiet"});
    point_out_silent_kinds(all);
    return all;
  }

  [[nodiscard]] size_t events() const { return in_order_.size(); }
  [[nodiscard]] static bool is_followed(const std::string& kind) { return kind != "Pod"; }

 private:
  std::optional<size_t> slot_of(const WatchEvent& event) {
    const Origin& origin = event.object.origin;
    if (!census_.slots.contains(origin.kind)) return {};
    const std::vector<operators::Slot>& slots = census_.slots.at(origin.kind);
    const std::string stem = event["metadata"]["generateName"].text();
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      if (slots[slot].name_space != origin.name_space) continue;
      if (slots[slot].stem.empty() ? slots[slot].name == origin.name
                                   : slots[slot].stem == stem && generated_.emplace(origin.kind, slot).second)
        return slot;
    }
    return {};
  }

  // Whether it is reconciled, or belongs to an object that is.
  bool is_the_operators(const WatchEvent& first) {
    if (census_.primaries.contains(first.object.origin.kind)) {
      reconciled_.insert(first["metadata"]["uid"].text());
      return true;
    }
    const std::vector<Field> owners = first["metadata"]["ownerReferences"].items();
    const auto owner = std::ranges::find_if(
        owners, [&](const Field& each) { return census_.primaries.contains(each["kind"].text()); });
    if (owner == owners.end()) return false;
    if (!reconciled_.contains((*owner)["uid"].text()))
      refuse_as_late((*owner)["kind"].text() + " " + (*owner)["name"].text(), first);
    return true;
  }

  // The model's user creates nothing with a finalizer on it.
  [[nodiscard]] bool has_the_operators_finalizer(const WatchEvent& event) const {
    const std::string& kind = event.object.origin.kind;
    const auto is_modelled = [&](const std::string& finalizer) {
      return std::ranges::count(census_.paths.at(kind), "finalizers." + finalizer) > 0;
    };
    return census_.primaries.contains(kind) &&
           std::ranges::any_of(event["metadata"]["finalizers"].texts(), is_modelled);
  }

  void add(const Life& life) {
    const WatchEvent& first = life.front();
    const std::optional<size_t> slot = slot_of(first);
    if (is_the_operators(first)) {
      if (has_a_past(first) || has_the_operators_finalizer(first)) refuse_as_late(first.name(), first);
      if (!slot) {
        in_order_[first.index] = {.conditions = {{{"see_reconcilers", 0, "are_done"}, kNever}},
                                  .span = first.object.root.span(),
                                  .text = printable(first.name() + " is created"),
                                  .advice = "the model never makes an object of that kind and name"};
      }
    }
    if (!slot || !is_followed(first.object.origin.kind)) return;
    Texts before;
    for (const WatchEvent& event : life) {
      Texts now = texts_at(event);
      add_change(event, *slot, before, now);
      before = std::move(now);
    }
  }

  void add_change(const WatchEvent& event, size_t slot, Texts& before, Texts& now) {
    const std::string& kind = event.object.origin.kind;
    Observation observation{.agent = Observation::Agent::PreferablyModel,
                            .outside_actions = {"kubectl."},
                            .span = event.object.root.span()};
    std::vector<std::string> said;
    for (const std::string& path : paths_of(census_, kind)) {
      const std::string& text = now["it." + path];
      if (text == before["it." + path]) continue;
      const bool is_input = census_.primaries.contains(kind) && path.starts_with("spec.");
      observation.changes.push_back({{"see_" + kind, slot, "it." + path}, 0, text, is_input});
      if (path != "present") said.push_back(phrase_for(path, text));
    }
    if (observation.changes.empty()) return;
    const std::string creation = " is created" + (said.empty() ? "" : " with " + join(said));
    const std::string change = before["it.present"].empty() ? creation : " gets " + join(said);
    observation.text = printable(event.name() + (event.deleted ? " is gone" : change));
    in_order_[event.index] = std::move(observation);
  }

  // A kind with no events had no objects, which is how an operator that never makes one looks.
  void point_out_silent_kinds(Observations& all) const {
    std::vector<std::string> silent;
    for (const auto& [kind, slots] : census_.slots) {
      if (is_followed(kind) && !slots.empty() && !history_.has(kind)) silent.push_back(kind);
    }
    if (silent.empty()) return;
    for (Observation& observation : all.sequence)
      observation.advice = "no history has any " + join(silent, " or ") + ": if there was one, add its --history";
  }

  static constexpr std::int64_t kNever = 2;  // No bool is as much.

  const History& history_;
  const Census& census_;
  std::set<std::string> reconciled_;  // The UIDs so far.
  std::set<std::pair<std::string, size_t>> generated_;
  std::map<size_t, Observation> in_order_;
};

constexpr std::int64_t kMostOfAny = std::numeric_limits<std::int32_t>::max();

int room_for(std::int64_t count) {
  constexpr std::int64_t kMostRoom = 64;
  return static_cast<int>(std::min(count, kMostRoom));
}

operators::Setup setup_for(const OperatorModel& model, const History& history) {
  operators::Setup setup{.follows_a_history = true};
  const Census census = take_census(model.program, setup, model.files);
  std::map<std::string, int> generated;
  std::set<std::tuple<std::string, std::string, std::string>> named;
  for (const Life& life : history.lives) {
    const Origin& origin = life.front().object.origin;
    if (census.primaries.contains(origin.kind) && named.emplace(origin.kind, origin.name, origin.name_space).second)
      setup.givens.push_back({origin.kind, origin.name, origin.name_space});
    if (origin.kind == "Pod" || !census.slots.contains(origin.kind)) continue;
    const std::string stem = life.front()["metadata"]["generateName"].text();
    if (!stem.empty()) setup.room = std::max(setup.room, ++generated[stem] + 1);
    for (const WatchEvent& event : life) {
      // The library has four generations for each unit of room.
      const std::int64_t generation = event["metadata"]["generation"].integer(0, kMostOfAny).value_or(0);
      if (census.mentioned.contains("generation")) setup.room = std::max(setup.room, room_for((generation + 3) / 4));
      const bool is_an_app = event.object.group == "apps";
      if (is_an_app)
        setup.room = std::max(setup.room, room_for(event["spec"]["replicas"].integer(0, kMostOfAny).value_or(0)));
    }
  }
  if (!setup.givens.empty()) return setup;
  refuse("missing-history",
         "the history has no " + join({census.primaries.begin(), census.primaries.end()}, " and no "), {},
         "add the history of the kind that is reconciled");
}

}  // namespace

Question pose_for_operators(Recipe recipe, const History& history) {
  auto model = std::make_shared<OperatorModel>(*recipe.operators);
  model->setup = setup_for(*model, history);
  recipe.operators = model;
  recipe.choices.events.clear();
  Subject subject = make_subject(std::move(recipe));
  const Census census = take_census(model->program, *subject.operators, model->files);
  Observer observer(history, census);
  Observations observations = observer.observe();
  subject.assumptions.emplace_back("Only the order of events counts: any lag, wait or deadline can be of any length.");
  subject.assumptions.emplace_back(
      "Pods are not followed. Of built-in objects' specs and statuses, only replicas, readyReplicas and a ConfigMap's "
      "declared keys are.");
  subject.assumptions.emplace_back("A reconciler has one worker, so its passes do not overlap.");
  const size_t count = observations.sequence.size();
  return {std::move(subject), std::move(observations), observer.events(), count + 1};
}

}  // namespace kr::kube::history
