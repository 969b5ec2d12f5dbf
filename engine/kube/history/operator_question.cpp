#include "kube/history/operator_question.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "kube/objects/workloads/owners.hpp"
#include "kube/resources/operator_model.hpp"
#include "language/operators/lower.hpp"

namespace kr::kube::history {
namespace {

using operators::Census;
using Texts = std::map<std::string, std::string>;  // By the path in the view of models/operators/history.kr.

// Missing fields are left out.
void add_texts(const operators::Written& written, const std::string& path, Texts& texts) {
  if (written.is_scalar) texts[path] = written.text;
  for (const auto& [key, member] : written.members) add_texts(member, path + "." + key, texts);
}

Texts texts_at(const WatchEvent& event) {
  if (event.deleted) return {};
  const Field metadata = event["metadata"];
  Texts texts{{"it.present", "true"}};
  if (metadata["deletionTimestamp"]) texts["it.deleting"] = "true";
  if (!metadata["ownerReferences"].empty()) texts["it.is_owned"] = "true";
  for (const std::string& finalizer : metadata["finalizers"].texts()) texts["it.finalizers." + finalizer] = "true";
  add_texts(fields_of(event.object), "it", texts);
  return texts;
}

class Observer {
 public:
  Observer(const History& history, const Census& census) : history_(history), census_(census) {
    for (const Life& life : history.lives) {
      if (census.primaries.contains(life.front().object.origin.kind))
        owners_.insert(life.front()["metadata"]["uid"].text());
    }
  }

  Observations observe() {
    Observations all;
    for (const auto& [kind, slots] : census_.slots) {
      for (size_t slot = 0; slot < slots.size() && is_followed(kind); ++slot) {
        for (const std::string& path : census_.paths.at(kind))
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
    return all;
  }

  [[nodiscard]] size_t events() const { return in_order_.size(); }
  [[nodiscard]] bool is_followed(const std::string& kind) const { return kind != "Pod" && history_.has(kind); }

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

  void add(const Life& life) {
    const WatchEvent& first = life.front();
    const std::string& kind = first.object.origin.kind;
    const std::optional<size_t> slot = slot_of(first);
    const auto is_reconciled = [&](const Field& owner) { return owners_.contains(owner["uid"].text()); };
    if (!slot && std::ranges::any_of(first["metadata"]["ownerReferences"].items(), is_reconciled)) {
      in_order_[first.index] = {.conditions = {{{"see_reconcilers", 0, "are_done"}, 2}},
                                .span = first.object.root.span(),
                                .text = printable(first.name() + " is created"),
                                .advice = "the model never makes an object of that kind and name"};
    }
    if (!slot || !is_followed(kind)) return;
    Texts before;
    for (const WatchEvent& event : life) {
      Texts now = texts_at(event);
      Observation observation{.span = event.object.root.span()};
      std::vector<std::string> said;
      for (const std::string& path : census_.paths.at(kind)) {
        const std::string& text = now["it." + path];
        if (text == before["it." + path]) continue;
        observation.changes.push_back({{"see_" + kind, *slot, "it." + path}, 0, text});
        if (path != "present") said.push_back(text.empty() ? "no " + path : fmt::format("{} {}", path, text));
      }
      const bool is_new = before["it.present"].empty();
      before = std::move(now);
      if (observation.changes.empty()) continue;
      observation.text =
          printable(event.name() + (event.deleted ? " is gone"
                                    : is_new      ? " is created" + (said.empty() ? "" : " with " + join(said))
                                                  : " gets " + join(said)));
      observation.agent = Observation::Agent::PreferablyModel;
      observation.outside_actions = {"kubectl."};
      in_order_[event.index] = std::move(observation);
    }
  }

  const History& history_;
  const Census& census_;
  std::set<std::string> owners_;
  std::set<std::pair<std::string, size_t>> generated_;
  std::map<size_t, Observation> in_order_;
};

operators::Setup setup_for(const OperatorModel& model, const History& history) {
  operators::Setup setup{.follows_a_history = true};
  const Census census = take_census(model.program, setup, model.files);
  std::map<std::string, int> generated;
  for (const Life& life : history.lives) {
    const Origin& origin = life.front().object.origin;
    if (census.primaries.contains(origin.kind)) setup.givens.push_back({origin.kind, origin.name, origin.name_space});
    if (origin.kind == "Pod" || !census.slots.contains(origin.kind)) continue;
    const std::string stem = life.front()["metadata"]["generateName"].text();
    if (!stem.empty()) setup.room = std::max(setup.room, ++generated[stem] + 1);
    for (const WatchEvent& event : life) {
      const bool is_an_app = event.object.group == "apps";
      if (is_an_app)
        setup.room = std::max(setup.room, static_cast<int>(event["spec"]["replicas"].integer(0, 64).value_or(0)));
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
  std::vector<std::string> hidden;
  for (const auto& [kind, slots] : census.slots) {
    if (!observer.is_followed(kind)) hidden.push_back(kind);
  }
  if (!hidden.empty()) subject.assumptions.push_back("These kinds are not followed: " + join(hidden) + ".");
  const size_t count = observations.sequence.size();
  return {std::move(subject), std::move(observations), observer.events(), count + 1};
}

}  // namespace kr::kube::history
