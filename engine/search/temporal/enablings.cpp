#include "search/temporal/enablings.hpp"

namespace kr::temporal {

Enablings::Enablings(search::Problem& problem) : live_(problem.timed), bits_(problem.model.actions.size()) {
  core::Model& model = problem.model;
  core::Pool& pool = model.pool;
  for (int index = 0; index < std::ssize(model.actions); ++index) {
    if (model.actions[index].guard != core::kFalse && !model.timed(model.actions[index])) live_.push_back(index);
  }
  words_ = live_.size() / 64 + 1;
  by_fairness_.fill(ActionSet(words_));

  core::Probe conditions(2 * words_ * 64, core::kFalse);
  core::Expr urgent = core::kFalse;
  core::Expr cut = core::kFalse;
  for (size_t bit = 0; bit < live_.size(); ++bit) {
    const core::Action& action = model.actions[live_[bit]];
    const auto due_before = [&](Millis time) {
      return pool.both(action.guard, pool.less(action.within, pool.constant(time)));
    };
    bits_[live_[bit]] = bit;
    insert(by_fairness_.at(static_cast<size_t>(action.fairness)), live_[bit]);
    conditions[bit] = action.guard;
    conditions[words_ * 64 + bit] = due_before(kUnbounded);
    urgent = pool.either(urgent, due_before(1));
    cut = pool.either(cut, pool.both(action.guard, pool.negate(action.fires)));
  }
  conditions.insert(conditions.end(), {urgent, cut});
  rows_ = search::RowSet(core::row_words(conditions));
  probe_ = problem.add_probe(std::move(conditions));
}

bool Enablings::allows_rest(const Word* row) const {
  const ActionSet& weak = with_fairness(core::Fairness::Weak);
  const ActionSet& strong = with_fairness(core::Fairness::Strong);
  for (size_t w = 0; w < words_; ++w) {
    if ((row[w] & (weak[w] | strong[w])) != 0 || row[words_ + w] != 0) return false;
  }
  return !core::row_bit(row + 2 * words_, 0);
}

}  // namespace kr::temporal
