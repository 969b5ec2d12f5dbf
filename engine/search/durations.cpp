#include "search/durations.hpp"

namespace kr::search {

Millis Durations::look_up(core::Expr bound, const Word* state) {
  const core::Layout& layout = problem_.layout;
  auto entry = tables_.find(bound);
  if (entry == tables_.end()) {
    entry = tables_.emplace(bound, Table{std::vector<Word>(layout.words), RowSet(layout.words)}).first;
    for (const int slot : problem_.model.pool.reads(std::array{bound})) {
      const core::Field& field = layout.fields[slot];
      entry->second.mask[field.word] |= field.mask << field.shift;
    }
  }
  Table& table = entry->second;
  for (size_t w = 0; w < layout.words; ++w) key_[w] = state[w] & table.mask[w];
  const size_t index = table.keys.insert(key_.data());
  if (index == table.values.size()) {
    const core::State values = layout.unpack(state);
    table.values.push_back(core::evaluator(problem_.model.pool, values)(bound));
  }
  return table.values[index];
}

}  // namespace kr::search
