#include "driver/slices/searcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "check/merge.hpp"
#include "driver/exact/exact.hpp"
#include "driver/exact/shrinking.hpp"
#include "kube/tables/shape.hpp"
#include "language/compile/machine.hpp"
#include "search/checkpoint.hpp"
#include "search/space.hpp"

namespace kr::slices {
namespace {

Suspicion suspicion_of(const trace::Timeline& timeline, const std::string& property, const core::Model& model,
                       const std::vector<Origin>& objects) {
  Suspicion suspicion{.property = property, .loop_start = timeline.loop_start};
  if (!timeline.objects.empty()) {
    const auto blamed = std::ranges::find(objects, timeline.objects.front());
    if (blamed != objects.end()) suspicion.blamed = blamed - objects.begin();
  }
  for (const trace::Step& step : timeline.steps) {
    const auto action = std::ranges::find(model.actions, step.id, &core::Action::id);
    if (action == model.actions.end()) continue;
    Suspicion::Move& move = suspicion.moves.emplace_back(Suspicion::Move{action->declared, action->binding});
    for (const core::Coordinate& at : action->coordinates)
      (model.symmetric[at.type].name == "Pod" ? move.pods : move.nodes).push_back(at.member);
  }
  return suspicion;
}

Outcome undecided(const std::vector<std::string>& properties, const std::string& why) {
  Outcome outcome;
  for (const std::string& name : properties) outcome.result.properties.push_back({.name = name, .note = why});
  return outcome;
}

Outcome outcome_of(check::Result result, const core::Model& model, const std::vector<Origin>& objects) {
  Outcome outcome;
  for (check::PropertyResult& property : result.properties) {
    property.basis = check::Basis::Slices;
    for (const trace::Timeline& timeline : std::exchange(property.timelines, {})) {
      if (property.verdict == check::Verdict::Violated)
        outcome.suspicions.push_back(suspicion_of(timeline, property.name, model, objects));
    }
    property.decider.reset();
    property.obstacle.reset();
  }
  std::erase_if(result.never_fired, [&](const std::string& declared) {
    return std::ranges::find(model.actions, declared, &core::Action::declared)
               ->span.file->name.find("models/slices/") != std::string::npos;
  });
  outcome.result = std::move(result);
  return outcome;
}

}  // namespace

const Outcome& Searcher::search(const Slice& slice, Request request) {
  constexpr std::uint64_t kStatesOfABriefLook = 60'000;
  if (subject_.effort == kube::Effort::Brief)
    request.states = std::min(request.states.value_or(kStatesOfABriefLook), kStatesOfABriefLook);
  const std::string key =
      fmt::format("{} {} {} {} {} {}", slice.model, request.is_for_the_user, request.takes_all,
                  join(request.properties), request.states.value_or(0), kube::shape_of(slice.inputs));
  Entry* entry = &entry_for(key, slice, request);
  // A limit names the object that reached it.
  const std::string& name = slice.excerpt.cluster.workloads.front().origin.name;
  const auto is_of_another = [&](const std::string& limit) {
    return limit.find(' ' + name + ' ') == std::string::npos;
  };
  if (request.is_for_the_user && entry->uses > 0 &&
      std::ranges::any_of(entry->outcome->result.limits_reached, is_of_another))
    entry = &entry_for(key + name, slice, request);
  ++entry->uses;
  return entry->outcome.value();
}

Searcher::Entry& Searcher::entry_for(const std::string& key, const Slice& slice, const Request& request) {
  Entry& entry = entries_[key];
  turns_.wait_for([&] { return !entry.is_in_hand; });
  if (entry.outcome) return entry;
  budget_.check();
  const compile::Scoped in_hand(entry.is_in_hand, true);
  entry.is_for_the_user = request.is_for_the_user;
  entry.outcome = follow_precedent(key, slice, request);
  return entry;
}

void Searcher::side_by_side(size_t tasks, const std::function<void(size_t task)>& work) {
  const bool keeps_order = options_.search.checkpoint != nullptr || budget_.limits_states() || !method_.searches();
  turns_.share(keeps_order ? 1 : search::thread_count(options_.search), tasks, work);
}

// A remedy, a change or another question alters few slices, so only those need a search. But a limit names the object
// that reached it, and --max-states counts every search.
Outcome Searcher::follow_precedent(std::string key, const Slice& slice, const Request& request) {
  for (const auto& [name, setting] : subject_.settings) {
    if (name != kube::kMinServiceReplicas) key += fmt::format(" {}={}", name, setting.text);
  }
  if (precedents_ == nullptr || !method_.searches()) return recall_or_decide(key, slice, request);
  std::unique_lock lock(precedents_->mutex);
  if (const auto known = precedents_->outcomes.find(key); known != precedents_->outcomes.end()) {
    const bool is_as_good = known->second.result.limits_reached.empty() && !budget_.limits_states();
    if (is_as_good || subject_.effort == kube::Effort::Trial) return known->second;
  }
  lock.unlock();
  Outcome outcome = recall_or_decide(key, slice, request);
  lock.lock();
  if (!budget_.exhausted()) precedents_->outcomes.insert_or_assign(std::move(key), outcome);
  return outcome;
}

Outcome Searcher::recall_or_decide(const std::string& key, const Slice& slice, const Request& request) {
  search::Checkpoint* const checkpoint = options_.search.checkpoint;
  if (checkpoint == nullptr || !checkpoint->is_open()) return decide(slice, request);
  std::string identity = fmt::format("{} {} {} {} {}", key, options_.reduce, options_.partial_order, options_.coverage,
                                     options_.search.symmetry);
  const syntax::Program& program = programs_.of(subject_, slice.model);
  for (const syntax::Program* part : {program.base, &program}) {
    for (const syntax::File& file : part->files) identity += file.source->text;
  }
  std::optional<Outcome> fresh;
  const std::optional<std::string> kept = checkpoint->once(identity, [&] {
    fresh = decide(slice, request);
    return budget_.exhausted() ? std::nullopt : std::optional(to_text(*fresh));
  });
  return fresh ? std::move(*fresh) : outcome_in(kept.value());
}

// Null if it is too large. One of the same shape will not do, since a run of it would blame other objects.
std::shared_ptr<const core::Model> Searcher::model_of(const Slice& slice, const core::Family& family, bool takes_all) {
  constexpr size_t kMostKept = 128;
  const std::string key = fmt::format("{} {} {} {}", slice.model, takes_all, fmt::join(slice.excerpt.workloads, ","),
                                      kube::shape_of(slice.inputs));
  if (const auto known = compiled_.find(key); known != compiled_.end()) return known->second;
  std::shared_ptr<const core::Model> model;
  try {
    turns_.aside([&] { model = std::make_shared<const core::Model>(family({})); });
  } catch (const InputError& error) {
    if (error.diagnostic().code != "too-large") throw;
  }
  if (compiled_.size() == kMostKept) compiled_.erase(compiled_.begin());
  return compiled_[key] = model;
}

Outcome Searcher::decide(const Slice& slice, const Request& request) {
  const syntax::Program& program = programs_.of(subject_, slice.model);
  const core::Family family = [&](const Variation& variation) {
    core::Model model = programs_.compile(program, subject_.settings, slice.inputs, variation);
    for (core::Property& property : model.properties) property.applies = property.applies || request.takes_all;
    return model;
  };
  const std::shared_ptr<const core::Model> model = model_of(slice, family, request.takes_all);
  if (!model) return undecided(request.properties, "it has too many pods or nodes to follow one by one");
  check::Options options = options_;
  options.explains_growth = options.explains_growth && !request.states;
  options.coverage = options.coverage && request.is_for_the_user;
  options.properties = request.properties;
  std::erase_if(options.properties, [&](const std::string& name) {
    const auto property = std::ranges::find(model->properties, name, &core::Property::name);
    return property == model->properties.end() || !property->applies;
  });
  if (options.properties.empty()) return {};

  const std::vector<Origin> objects = objects_of(slice.excerpt.cluster);
  const driver::Piece piece{*model, family, kube::describe({objects.front()}), request.pieces_left};
  driver::Method plain;
  driver::Method& method = request.is_for_the_user && !method_.searches() ? method_ : plain;
  check::Result result;
  turns_.aside([&] { result = driver::decide_within(request.states, method, piece, options, budget_); });
  // Whatever is wrong with the model, only a run of the whole could show it.
  if (result.error)
    return undecided(options.properties, "its slice meets an error: " + result.error->diagnostic.message);
  if (result.growth) result.growth->advice = driver::ways_to_shrink(subject_, family, *model);
  Outcome outcome = outcome_of(std::move(result), *model, objects);
  outcome.lacks_slots = driver::lacks_slots(outcome.result, subject_.settings);
  return outcome;
}

check::Result Searcher::summary() const {
  check::Result total{
      .stats = {
          .exhaustive = true, .backend = "interpreter", .threads = search::thread_count(options_.search), .parts = 0}};
  bool has_a_verdict = false;
  for (const auto& [key, entry] : entries_) {
    if (!entry.outcome || entry.outcome->result.stats.states == 0) continue;
    const check::Result& result = entry.outcome->result;
    check::Result counted{
        .stats = result.stats, .warnings = result.warnings, .never_fired = total.never_fired, .growth = result.growth};
    counted.stats.parts = std::max(entry.uses, 1);
    total.stats.repeated_parts += counted.stats.parts - 1;
    if (entry.is_for_the_user) {
      counted.assumptions = result.assumptions;
      counted.never_fired = result.never_fired;
      if (!std::exchange(has_a_verdict, true)) total.never_fired = result.never_fired;
    }
    check::merge_into(total, counted);
  }
  return total;
}

}  // namespace kr::slices
