#include "proof/reach/guided.hpp"

#include <fmt/core.h>

#include <chrono>
#include <list>

#include "proof/reach/attempt.hpp"
#include "proof/reach/fence.hpp"
#include "proof/reach/proof.hpp"
#include "proof/reach/runs.hpp"

namespace kr::reach {

// Few clocks make for an easier proof, but it may take some that rule no goal out to keep the states few. So there is a
// search with those that are needed and one with all, and the one with less weight goes next.
struct Guided::Race {
  search::Problem problem;
  std::list<Lister> listers{};

  Lister::Outcome advance(Budget& budget) {
    const auto lightest = std::ranges::min_element(listers, {}, &Lister::weight);
    try {
      return lightest->advance();
    } catch (const Stopped&) {
      budget.check();
      listers.erase(lightest);
      return {};
    }
  }
};

Guided::Guided(Question question, Guide& guide, Budget& budget)
    : question_(std::move(question)), goals_(question_.goals), guide_(guide), budget_(budget) {}

Guided::~Guided() = default;

// It needs no lemmas, and what they read would only add to the states.
void Guided::borrow() {
  question_.lemmas.clear();
  const std::vector<core::Action> actions = question_.model.actions;
  if (question_.reduce) reduce_to_goals(question_, budget_);
  stage_ = Stage::Borrowing;
  for (const std::shared_ptr<Fence>& fence : guide_.fences) {
    if (fence->covers(question_.model)) fence_ = fence;
  }
  if (!fence_) return;
  // An action that changes none of its slots is not in its model. A step of that is taken to need no wait.
  core::Model& model = fence_->system().model;
  for (core::Goal& goal : goals_) {
    for (const auto& [action, when] : goal.steps) {
      if (model.actions[action].guard == core::kFalse)
        goal.state = model.pool.either(goal.state, model.pool.both(actions[action].guard, when));
    }
  }
}

void Guided::start_race() {
  std::vector<core::Goal> goals = question_.goals;
  core::Model instance = closed(question_.model, guide_.unknowns, goals);
  race_ = std::make_unique<Race>(Race{{std::move(instance), std::move(goals)}});
  for (const Lister::Clocks clocks : {Lister::Clocks::AsNeeded, Lister::Clocks::All}) {
    race_->listers.emplace_back(race_->problem, clocks, guide_.most_states, guide_.threads, budget_);
    if (race_->problem.timed.empty()) break;
  }
  stage_ = Stage::OnItsOwn;
}

std::optional<Answer> Guided::list(Millis time) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(time);
  if (stage_ == Stage::New) borrow();
  if (stage_ == Stage::Borrowing && !fence_) start_race();
  if (race_) budget_.announce(question_.claim + ": listing the states");
  while (race_ && std::chrono::steady_clock::now() < end) {
    Lister::Outcome outcome = race_->advance(budget_);
    if (race_->listers.empty() || !std::holds_alternative<std::monostate>(outcome)) race_.reset();
    if (auto* listing = std::get_if<Listing>(&outcome))
      fence_ = std::make_shared<Fence>(std::move(question_.model), question_.assumption, std::move(*listing));
    if (auto* answer = std::get_if<Answer>(&outcome)) {
      answer->unknowns = guide_.unknowns;
      return std::move(*answer);
    }
  }
  return {};
}

std::optional<Answer> Guided::prove(Millis time, Millis time_to_check) {
  if (!fence_) return {};
  System& system = fence_->system();
  const Expr target = system.meets_any(stage_ == Stage::Borrowing ? goals_ : question_.goals);
  Answer answer{.kind = Answer::Kind::Unreachable, .method = "search-guided induction"};
  bool whole = false;
  bool stands = false;
  const auto build = [&](Unrolling& unrolling, Budget& share) { whole = fence_->complete(target, unrolling, share); };
  const auto check = [&](Unrolling& unrolling, Budget& share) {
    budget_.announce(question_.claim + ": checking the proof");
    unrolling.expect_clauses();
    Proof proof(system, target);
    proof.add(fmt::format("the invariant for {}, by {}, holds", question_.claim, answer.method),
              fence_->invariant(unrolling));
    stands = fence_->has_stood() && !question_.certify
                 ? proof.excludes_goals(unrolling, nullptr)
                 : proof.stands(unrolling, question_.certify ? &answer.certificate : nullptr);
    share.check();
  };
  budget_.announce(fmt::format("{}: {}", question_.claim, answer.method));
  if (!attempt(system, budget_, time, build) || (whole && !attempt(system, budget_, time_to_check, check))) return {};
  if (stands) fence_->note_that_it_stands();
  if (stands && stage_ != Stage::Borrowing) guide_.fences.push_back(fence_);
  fence_.reset();
  return stands ? std::optional(std::move(answer)) : std::nullopt;
}

}  // namespace kr::reach
