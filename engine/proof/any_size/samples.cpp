// Reachable states to mine. They only guide the search for a proof, so there is no harm in missing some.
#include <numeric>
#include <random>
#include <set>
#include <unordered_set>

#include "proof/any_size/instance.hpp"
#include "search/interpreter/interpreter.hpp"

namespace kr::any_size {
namespace {

using core::Word;

constexpr size_t kSampledStates = 30'000;

std::string_view bytes_of(const Word* words, size_t count) {
  return {reinterpret_cast<const char*>(words), count * sizeof(Word)};
}

}  // namespace

void Instance::tick() {
  core::Pool& pool = model.pool;
  std::set<Millis> lengths = system_.bounds();
  lengths.insert(std::reduce(lengths.begin(), lengths.end(), Millis{0}, std::gcd<Millis, Millis>));
  for (const Millis length : lengths) {
    model.actions.push_back(
        {.declared = system_.steps.back().declared, .binding = {length}, .guard = core::kTrue, .fires = core::kTrue});
  }
  for (core::State& state : model.initial) state.resize(model.slots.size());
  Grounder ground(system_, structure, pool);
  for (core::Action& action : model.actions) {
    const auto step = std::ranges::find(system_.steps, action.declared, &Step::declared);
    if (step == system_.steps.end()) continue;
    action.fires = pool.both(action.fires, ground(step->fires, step->arguments, action.binding));
    const Structure next = ground.tabulate(step->next, step->arguments, action.binding);
    for (size_t cell = 0; cell < slots_.size(); ++cell) {
      for (size_t i = 0; i < slots_[cell].size() && system_.translator.cells[cell].clock; ++i) {
        const core::Expr most = pool.constant(model.slots[slots_[cell][i]].range.hi);
        action.fires = pool.both(action.fires, pool.negate(pool.less(most, next.tables[cell][i])));
        action.updates.push_back({slots_[cell][i], pool.make(core::Op::Min, next.tables[cell][i], most)});
      }
    }
  }
}

std::vector<std::vector<bool>> Instance::sample(const std::vector<core::Probe>& conditions, Budget& budget) {
  const core::Layout layout(model.slots);
  const interpreter::Interpreter kernel({model, layout, conditions});
  std::vector<std::vector<Word>> pending;
  std::unordered_set<size_t> seen;
  const auto meet = [&](const Word* state) {
    if (seen.insert(std::hash<std::string_view>()(bytes_of(state, layout.words))).second)
      pending.emplace_back(state, state + layout.words);
  };
  for (const core::State& state : model.initial) meet(layout.pack(state).data());

  const size_t room = core::kBatch * model.actions.size();
  std::vector<Word> successors(room * layout.words);
  std::vector<core::Cause> causes(room);
  const size_t width = core::row_words(conditions[0]);
  std::vector<Word> rows(core::kBatch * width);
  std::set<std::vector<Word>> distinct;
  std::minstd_rand random(static_cast<unsigned>(model.slots.size()));
  for (size_t visited = 0; !pending.empty() && visited < kSampledStates;) {
    budget.check();
    // Half of a batch comes from the newest states, to get deep.
    std::vector<Word> batch;
    size_t count = 0;
    for (; count < core::kBatch && !pending.empty(); ++count, ++visited) {
      const size_t among = count % 2 == 0 ? pending.size() : std::min(pending.size(), 4 * core::kBatch);
      std::swap(pending[pending.size() - 1 - random() % among], pending.back());
      batch.insert(batch.end(), pending.back().begin(), pending.back().end());
      pending.pop_back();
    }
    for (size_t probe = 0; probe < conditions.size(); ++probe) {
      kernel.probe(probe, batch.data(), count, rows.data());
      for (size_t i = 0; i < count; ++i) distinct.emplace(&rows[i * width], &rows[i * width] + width);
    }
    const size_t found = kernel.expand(batch.data(), count, successors.data(), causes.data());
    for (size_t i = 0; i < found; ++i) meet(&successors[i * layout.words]);
  }

  std::vector<std::vector<bool>> result;
  for (const std::vector<Word>& row : distinct) {
    result.emplace_back();
    for (size_t bit = 0; bit < conditions[0].size(); ++bit) result.back().push_back(core::row_bit(row.data(), bit));
  }
  return result;
}

}  // namespace kr::any_size
