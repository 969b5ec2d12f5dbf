// A model both compiled and as a world, to be walked side by side.
#pragma once

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "base/text.hpp"
#include "language/compile/compile.hpp"
#include "language/evaluate/stepper.hpp"
#include "language/evaluate/world.hpp"

namespace evaluate_test {

using kr::core::Int;
using kr::evaluate::Instance;
using Cells = std::map<std::string, std::string>;

class Twins {
 public:
  Twins(const kr::syntax::Program& program, const kr::Settings& settings, const kr::Inputs& inputs,
        kr::core::Model compiled)
      : model_(std::move(compiled)), world_(program, settings, inputs, budget_) {
    for (const kr::core::Action& action : model_.actions) actions_[action.id] = &action;
  }

  // Returns the number of steps taken.
  int compare(std::uint32_t seed, int runs, int steps) {
    compare_outlines();
    if (std::ranges::any_of(model_.initial, [&](const kr::core::State& state) { return fails(model_.errors, state); }))
      return 0;
    std::mt19937 dice(seed);
    REQUIRE(stepper().starts().size() == model_.initial.size());
    int taken = 0;
    for (int run = 0; run < runs; ++run) {
      stepper().start(dice() % model_.initial.size());
      const auto start =
          std::ranges::find_if(model_.initial, [&](const auto& state) { return difference(state).empty(); });
      INFO(difference(model_.initial[0]));
      REQUIRE(start != model_.initial.end());
      states_ = {*start};
      for (int step = 0; step < steps && advance(dice); ++step) ++taken;
    }
    return taken;
  }

 private:
  kr::evaluate::Stepper& stepper() { return world_.stepper(); }

  [[nodiscard]] bool fails(const std::vector<kr::core::Remark>& errors, const kr::core::State& state) const {
    const kr::core::Evaluator value_of = kr::core::evaluator(model_.pool, state);
    return std::ranges::any_of(errors, [&](const kr::core::Remark& error) { return value_of(error.when) != 0; });
  }

  void compare_outlines() {
    CHECK(world_.assumptions() == model_.assumptions);
    Cells expected;
    Cells found;
    for (const auto& parameter : model_.parameters) expected[parameter.name] = parameter.value;
    for (const auto& parameter : world_.parameters()) found[parameter.name] = parameter.value;
    CHECK(found == expected);
    const auto gist = [](const kr::core::Property& of) {
      return std::tuple(of.name, of.kind, of.claim, of.comment, of.applies, of.by_default);
    };
    CHECK(std::ranges::equal(world_.properties(), model_.properties, {}, gist, gist));
  }

  // A number that an idle process does not use has no value to speak of.
  std::string difference(const kr::core::State& state) {
    if (cells_.empty()) {
      for (const kr::evaluate::Column& column : stepper().columns()) {
        for (Int cell = 0; cell < column.size && column.role == kr::evaluate::Column::Role::State; ++cell)
          cells_.emplace(stepper().name_of(column, cell), std::pair(&column, cell));
      }
    }
    for (size_t slot = 0; slot < state.size(); ++slot) {
      const kr::core::Slot& compiled = model_.slots[slot];
      if (cells_.count(compiled.name) > 1) continue;
      const auto found = cells_.find(compiled.name);
      if (found == cells_.end()) return "no " + compiled.name;
      const auto [column, cell] = found->second;
      const bool is_idle =
          compiled.bookkeeping && state[slot] == compiled.range.lo && column->at(cell) == column->first;
      if (column->at(cell) != state[slot] && !is_idle)
        return compiled.name + " is " + std::to_string(column->at(cell)) + ", not " + std::to_string(state[slot]);
    }
    return {};
  }

  void compare_properties() {
    const kr::core::State& before = states_[states_.size() > 1 ? states_.size() - 2 : 0];
    const kr::core::Evaluator value_of = kr::core::evaluator(model_.pool, states_.back(), before);
    for (const kr::core::Property& property : model_.properties) {
      if (!property.applies ||
          std::ranges::any_of(property.errors, [&](const auto& error) { return value_of(error.when) != 0; }))
        continue;
      kr::evaluate::Claim& claim = *stepper().claim(property.name);
      // The compiler does not see an `old` that a constant cuts off.
      if (property.of_steps && !claim.outline.of_steps) FAIL(property.name << " is about steps");
      std::vector<std::string> expected;
      for (const kr::core::Property::Case& each : property.cases) {
        if (value_of(each.premise) != 0 && value_of(each.condition) == 0)
          expected.push_back(format_sentence(model_, each.outcome, value_of) + model_.origins[each.blame].name);
      }
      std::vector<std::string> found;
      claim.waiting().each([&](std::span<const Int> choice) {
        found.push_back((property.cases[0].outcome.empty() ? "" : claim.outcome(choice)) +
                        claim.blamed(choice).value_or(kr::Origin{}).name);
        return true;
      });
      if (found != expected) FAIL(property.name << ": " << kr::join(found) << " for " << kr::join(expected));
    }
  }

  std::vector<Instance> enabled(const kr::core::Evaluator& value_of) {
    std::vector<Instance> instances;
    std::vector<std::string> found;
    for (int family = 0; family < std::ssize(stepper().families()); ++family) {
      stepper().each_enabled(family, [&](Instance instance, std::span<const Int>) {
        instances.push_back(instance);
        found.push_back(stepper().label(instance).id);
        return true;
      });
    }
    std::vector<std::string> expected;
    for (const kr::core::Action& action : model_.actions) {
      if (value_of(action.guard) != 0) expected.push_back(action.id);
    }
    if (found != expected) FAIL(kr::join(found) << "\nare enabled, and not\n" << kr::join(expected));
    return instances;
  }

  void compare_action(Instance instance, const kr::core::Action& action, const kr::core::Evaluator& value_of) {
    const auto gist = [](const kr::core::Action& of) {
      return std::tuple(of.actor, of.name, of.subject, of.declared, of.binding, of.in_library, of.fairness,
                        of.span.line);
    };
    const auto [after, within] = stepper().wait(instance);
    REQUIRE((gist(stepper().label(instance)) == gist(action) && stepper().is_enabled(instance)));
    REQUIRE((after == value_of(action.after) && within == value_of(action.within)));
    REQUIRE((stepper().families()[instance.family].timed || (after == 0 && within == kr::kUnbounded)));
  }

  bool advance(std::mt19937& dice) {
    constexpr unsigned kStepsPerUndo = 6;
    if (states_.size() > 1 && dice() % kStepsPerUndo == 0) {
      stepper().undo();
      states_.pop_back();
    }
    const kr::core::State state = states_.back();
    if (fails(model_.errors, state)) return false;
    compare_properties();
    const kr::core::Evaluator value_of = kr::core::evaluator(model_.pool, state);
    const std::vector<Instance> choices = enabled(value_of);
    if (choices.empty()) return false;
    const Instance instance = choices[dice() % choices.size()];
    const kr::core::Action& action = *actions_.at(stepper().label(instance).id);
    INFO(action.id);
    compare_action(instance, action, value_of);
    if (fails(action.errors, state)) return false;

    std::vector<kr::evaluate::Said> said;
    const kr::evaluate::Ending ending = stepper().take(instance, &said);
    const bool fires = value_of(action.fires) != 0;
    INFO(ending.message);
    REQUIRE(ending.kind == (fires ? kr::evaluate::Ending::Kind::Done : kr::evaluate::Ending::Kind::Cut));
    if (fires) states_.push_back(model_.successor(state, action));
    if (const std::string wrong = difference(states_.back()); !wrong.empty()) FAIL(wrong);
    std::vector<std::string> expected;
    for (const kr::core::Remark& remark : action.says) {
      if (value_of(remark.when) != 0) expected.push_back(format_sentence(model_, remark.sentence, value_of));
    }
    INFO(kr::join(expected));
    REQUIRE((!fires || std::ranges::equal(said, expected, {}, &kr::evaluate::Said::text)));
    return true;
  }

  kr::Budget budget_;
  kr::core::Model model_;
  kr::evaluate::World world_;
  std::map<std::string, const kr::core::Action*> actions_;
  std::multimap<std::string, std::pair<const kr::evaluate::Column*, Int>> cells_;
  std::vector<kr::core::State> states_;
};

}  // namespace evaluate_test
