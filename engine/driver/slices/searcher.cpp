#include "driver/slices/searcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "check/merge.hpp"
#include "driver/exact/exact.hpp"
#include "kube/tables/shape.hpp"
#include "search/checkpoint.hpp"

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

}  // namespace

const Outcome& Searcher::search(const Slice& slice, const Request& request) {
  budget_.check();
  const std::string key = fmt::format("{} {} {} {} {}", slice.model, request.takes_all, join(request.properties),
                                      request.states.value_or(0), kube::shape_of(slice.inputs));
  if (const auto known = outcomes_.find(key); known != outcomes_.end()) {
    ++summary_.stats.parts;
    ++summary_.stats.repeated_parts;
    return known->second;
  }
  const Outcome& outcome = outcomes_.emplace(key, recall_or_decide(key, slice, request)).first->second;
  if (outcome.result.stats.states > 0) account_for(outcome.result, request.method != nullptr);
  return outcome;
}

Outcome Searcher::recall_or_decide(const std::string& key, const Slice& slice, const Request& request) {
  search::Checkpoint* const checkpoint = options_.search.checkpoint;
  if (checkpoint == nullptr || !checkpoint->is_open()) return decide(slice, request);
  std::string identity = fmt::format("{} {} {} {} {}", key, options_.reduce, options_.partial_order, options_.coverage,
                                     options_.search.symmetry);
  for (const auto& [name, setting] : subject_.settings) identity += fmt::format(" {}={}", name, setting.text);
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
const core::Model* Searcher::model_of(const Slice& slice, const core::Family& family, bool takes_all) {
  constexpr size_t kMostKept = 32;
  std::string key = fmt::format("{} {} {} {}", slice.model, takes_all, fmt::join(slice.excerpt.workloads, ","),
                                kube::shape_of(slice.inputs));
  if (const auto known = compiled_.find(key); known != compiled_.end()) return &known->second;
  if (compiled_.size() == kMostKept) compiled_.erase(compiled_.begin());
  try {
    return &compiled_.emplace(std::move(key), family({})).first->second;
  } catch (const InputError& error) {
    if (error.diagnostic().code != "too-large") throw;
    return nullptr;
  }
}

Outcome Searcher::decide(const Slice& slice, const Request& request) {
  const core::Family family = [&](const Variation& variation) {
    core::Model model =
        programs_.compile(programs_.of(subject_, slice.model), subject_.settings, slice.inputs, variation);
    for (core::Property& property : model.properties) property.applies = property.applies || request.takes_all;
    return model;
  };
  const core::Model* const compiled = model_of(slice, family, request.takes_all);
  if (compiled == nullptr) return undecided(request.properties, "it has too many pods or nodes to follow one by one");
  const core::Model& model = *compiled;
  check::Options options = options_;
  options.explains_growth = options.explains_growth && !request.states;
  options.coverage = options.coverage && request.method != nullptr;
  options.properties = request.properties;
  std::erase_if(options.properties, [&](const std::string& name) {
    const auto property = std::ranges::find(model.properties, name, &core::Property::name);
    return property == model.properties.end() || !property->applies;
  });
  if (options.properties.empty()) return {};

  const std::vector<Origin> objects = objects_of(slice.excerpt.cluster);
  driver::Method plain;
  const driver::Piece piece{model, family, kube::describe({objects.front()}), request.pieces_left};
  Outcome outcome{driver::decide_within(request.states, request.method != nullptr ? *request.method : plain, piece,
                                        options, budget_)};
  check::Result& result = outcome.result;
  // Whatever is wrong with the model, only a run of the whole could show it.
  if (result.error)
    return undecided(options.properties, "its slice meets an error: " + result.error->diagnostic.message);
  outcome.lacks_slots = driver::lacks_slots(result, subject_.settings);
  for (check::PropertyResult& property : result.properties) {
    property.basis = check::Basis::Slices;
    for (const trace::Timeline& timeline : std::exchange(property.timelines, {})) {
      if (property.verdict == check::Verdict::Violated)
        outcome.suspicions.push_back(suspicion_of(timeline, property.name, model, objects));
    }
    property.decider.reset();
    property.obstacle.reset();
  }
  return outcome;
}

void Searcher::account_for(check::Result result, bool is_asked_for) {
  result.properties.clear();
  result.limits_reached.clear();
  result.stopped.clear();
  if (!is_asked_for) {
    result.assumptions.clear();
    result.never_fired = summary_.never_fired;
  } else if (!std::exchange(has_a_verdict_, true)) {
    summary_.never_fired = result.never_fired;
  }
  summary_.stats.threads = result.stats.threads;
  check::merge_into(summary_, result);
}

}  // namespace kr::slices
