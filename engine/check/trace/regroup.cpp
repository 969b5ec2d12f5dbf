#include "check/trace/regroup.hpp"

namespace kr::trace {
namespace {

constexpr size_t kLongestWorthRegrouping = 500;

struct Footprint {
  std::vector<int> reads;
  std::vector<int> writes;
};

bool overlap(const std::vector<int>& a, const std::vector<int>& b) {
  return std::ranges::any_of(a, [&](int slot) { return std::ranges::binary_search(b, slot); });
}

// What a step says counts as read, so that its sentence stays true. A slot that it leaves as it was is only read.
Footprint footprint(const core::Model& model, const core::Run& run, size_t step) {
  const core::Action& action = model.actions[run.actions[step]];
  std::vector<core::Expr> read{action.guard, action.fires, action.after, action.within};
  for (const core::Remark& said : action.says) {
    read.push_back(said.when);
    for (const core::Phrase& phrase : said.sentence) read.insert(read.end(), phrase.cells.begin(), phrase.cells.end());
  }
  Footprint result;
  for (const auto& [slot, value] : action.updates) {
    read.push_back(value);
    (run.states[step][slot] != run.states[step + 1][slot] ? result.writes : result.reads).push_back(slot);
  }
  std::ranges::copy(model.pool.reads(read), std::back_inserter(result.reads));
  std::ranges::sort(result.reads);
  return result;
}

}  // namespace

std::vector<int> regroup(const core::Model& model, const core::Run& run) {
  const size_t count = run.actions.size();
  if (count > kLongestWorthRegrouping) return run.actions;
  std::vector<Footprint> footprints;
  std::vector<size_t> remaining;
  for (size_t step = 0; step < count; ++step) {
    footprints.push_back(footprint(model, run, step));
    remaining.push_back(step);
  }
  const auto must_precede = [&](size_t earlier, size_t later) {
    const Footprint& a = footprints[earlier];
    const Footprint& b = footprints[later];
    return later + 1 == count || run.times[earlier] != run.times[later] || overlap(a.writes, b.reads) ||
           overlap(a.reads, b.writes) || overlap(a.writes, b.writes);
  };
  const auto actor = [&](int action) -> const std::string& { return model.actions[action].actor; };
  std::vector<int> order;
  while (!remaining.empty()) {
    auto next = std::ranges::find_if(
        remaining, [&](size_t step) { return !order.empty() && actor(run.actions[step]) == actor(order.back()); });
    if (next == remaining.end() ||
        std::any_of(remaining.begin(), next, [&](size_t step) { return must_precede(step, *next); })) {
      next = remaining.begin();
    }
    order.push_back(run.actions[*next]);
    remaining.erase(next);
  }
  return order;
}

}  // namespace kr::trace
