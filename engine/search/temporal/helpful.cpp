#include "search/temporal/helpful.hpp"

#include "search/interpreter/tape.hpp"

namespace kr::temporal {
namespace {

using core::Expr;
using core::Word;

class Rule {
 public:
  Rule(core::Model& model, const core::Layout& layout, const core::Property& property) {
    core::Pool& pool = model.pool;
    for (const core::Property::Case& instance : property.cases) {
      const Expr is_on = pool.both(instance.premise, pool.negate(instance.condition));
      if (is_on == core::kFalse) continue;
      const size_t first = conditions_.size();
      conditions_.insert(conditions_.end(), {instance.condition, is_on});
      const std::vector<int> read = pool.reads(std::array{instance.condition});
      const auto is_read = [&](const core::Update& update) { return std::ranges::binary_search(read, update.slot); };
      for (const core::Action& action : model.actions) {
        if (action.fairness == core::Fairness::None || std::ranges::none_of(action.updates, is_read)) continue;
        const Expr helps = pool.both(is_on, pool.both(action.fires, model.across(action)(instance.condition)));
        if (helps != core::kFalse) conditions_.push_back(helps);
      }
      cases_.emplace_back(first, conditions_.size());
    }
    tape_.emplace(pool, layout, conditions_);
    for (const Expr condition : conditions_) registers_.push_back(tape_->result(condition));
  }

  bool holds_in(search::Stepper& stepper, const Word* packed, size_t count, size_t words) const {
    const std::vector<Word> before = truths(packed, count);
    Word waiting = 0;
    for (const auto& [first, end] : cases_) {
      Word helped = 0;
      for (size_t at = first + kHelpers; at < end; ++at) helped |= before[at];
      if (helped != before[first + kIsOn]) return false;
      waiting |= helped;
    }
    if (waiting == 0) return true;
    const search::Successors next = stepper.expand_plainly(packed, count);
    for (size_t done = 0; done < next.count; done += core::kBatch) {
      const size_t lanes = std::min(core::kBatch, next.count - done);
      const std::vector<Word> after = truths(next.states + done * words, lanes);
      for (const auto& [first, end] : cases_) {
        // A helpful action implies that the wait is on, so this covers that too.
        for (size_t at = first + kHelpers; at < end; ++at) {
          if (before[at] != 0 && (by_source(before[at], next.causes + done, lanes) & ~after[at] & ~after[first]) != 0)
            return false;
        }
      }
    }
    return true;
  }

 private:
  // A case's conditions begin with what it awaits.
  static constexpr size_t kIsOn = 1;
  static constexpr size_t kHelpers = 2;

  static Word by_source(Word of_sources, const core::Cause* causes, size_t count) {
    Word lanes = 0;
    for (size_t lane = 0; lane < count; ++lane) lanes |= (of_sources >> core::source_of(causes[lane]) & 1) << lane;
    return lanes;
  }

  // For each condition, a bit for each state.
  [[nodiscard]] std::vector<Word> truths(const Word* packed, size_t count) const {
    const interpreter::Registers& values = tape_.value().run(packed, count);
    std::vector<Word> bits(registers_.size());
    std::ranges::transform(registers_, bits.begin(),
                           [&](interpreter::Register each) { return values.truth(each, count); });
    return bits;
  }

  std::vector<Expr> conditions_;
  std::vector<std::pair<size_t, size_t>> cases_;
  std::optional<interpreter::Tape> tape_;
  std::vector<interpreter::Register> registers_;
};

}  // namespace

bool ends_by_one_step(search::Space& searched, core::Model& model, const core::Property& property) {
  if (property.claim != core::Claim::LeadsTo || property.of_steps) return false;
  const core::Layout& layout = searched.problem().layout;
  const Rule rule(model, layout, property);
  std::atomic<bool> holds = true;
  searched.visit(searched.all_levels(), [&](size_t worker, const Word* states, size_t count) {
    search::Stepper& stepper = searched.stepper(worker);
    if (holds && !rule.holds_in(stepper, stepper.without_zones(states, count), count, layout.words)) holds = false;
  });
  return holds;
}

}  // namespace kr::temporal
