#include "search/projection.hpp"

#include <bit>

#include "search/recent.hpp"
#include "search/row_set.hpp"

namespace kr::search {
namespace {

using Mask = std::vector<Word>;

// One thread's share. Most rows agree with a recent one on all that any table reads, and a small cache drops those.
class alignas(128) Collector {
 public:
  explicit Collector(const std::vector<Mask>& masks)
      : masks_(masks), words_(masks[0].size()), all_(words_), recent_(words_) {
    for (const Mask& mask : masks) {
      std::ranges::transform(all_, mask, all_.begin(), std::bit_or());
      std::vector<size_t>& read = words_read_.emplace_back();
      for (size_t w = 0; w < words_; ++w) {
        if (mask[w] != 0) read.push_back(w);
      }
      if (read.empty()) read.push_back(0);  // A row has at least one word.
      sets_.emplace_back(read.size());
    }
    int bits = 0;
    for (const Word word : all_) bits += std::popcount(word);
    if (masks.size() >= kManyTables && bits <= kFewBits) met_.emplace(words_);
  }

  void add(const Word* rows, size_t stride, size_t count) {
    masked_.resize(std::max(masked_.size(), count * words_));
    for (size_t w = 0; w < words_; ++w) {
      for (size_t i = 0; i < count; ++i) masked_[i * words_ + w] = rows[i * stride + w] & all_[w];
    }
    const Block fresh = recent_.sift(masked_.data(), count);
    for (const Word* row = fresh.states; row != fresh.states + fresh.count * words_; row += words_) {
      if (const size_t known = met_ ? met_->size() : 0; met_ && met_->insert(row) < known) continue;
      for (size_t table = 0; table < masks_.size(); ++table) {
        Word* key = masked_.data();
        for (const size_t w : words_read_[table]) *key++ = row[w] & masks_[table][w];
        sets_[table].insert(masked_.data());
      }
    }
  }

  // As whole rows.
  [[nodiscard]] RowSet found_for(size_t table) const {
    RowSet rows(words_);
    std::vector<Word> row(words_);
    for (size_t index = 0; index < sets_[table].size(); ++index) {
      const Word* key = sets_[table][index];
      for (const size_t w : words_read_[table]) row[w] = *key++;
      rows.insert(row.data());
    }
    return rows;
  }

 private:
  // Where many tables read few bits between them, it pays to remember every row that the cache lets through.
  static constexpr size_t kManyTables = 8;
  static constexpr int kFewBits = 24;

  const std::vector<Mask>& masks_;
  size_t words_;
  Mask all_;
  std::vector<Word> masked_;
  Recent recent_;
  std::optional<RowSet> met_;
  // For each table. A set has only the words that its table reads.
  std::vector<std::vector<size_t>> words_read_;
  std::vector<RowSet> sets_;
};

// A row is the state after the step, then the state before it.
void collect_steps(Stepper& stepper, const Word* states, size_t count, size_t words, Collector& collector) {
  std::vector<Word> rows;
  const Successors next = stepper.expand_plainly(stepper.without_zones(states, count), count);
  for (size_t i = 0; i < next.count; ++i) {
    const Word* source = states + core::source_of(next.causes[i]) * stepper.words();
    if (!stepper.time_allows(core::action_of(next.causes[i]), source)) continue;
    rows.insert(rows.end(), next.states + i * words, next.states + (i + 1) * words);
    rows.insert(rows.end(), source, source + words);
  }
  collector.add(rows.data(), 2 * words, rows.size() / (2 * words));
}

}  // namespace

void project(Space& space, const core::Pool& pool, std::vector<core::Valuations>& tables, bool over_steps) {
  if (tables.empty()) return;
  const core::Layout& layout = space.problem().layout;
  const auto field_of = [&](core::Expr leaf) {
    const core::Node& node = pool[leaf];
    core::Field field = layout.fields[node.slot];
    if (node.op == core::Op::Old) field.word += static_cast<int>(layout.words);
    return field;
  };
  std::vector<Mask> masks;
  for (const core::Valuations& table : tables) {
    Mask& mask = masks.emplace_back(layout.words * (over_steps ? 2 : 1));
    for (const core::Expr leaf : table.columns) {
      const core::Field field = field_of(leaf);
      mask[field.word] |= field.mask << field.shift;
    }
  }
  std::vector<Collector> collectors(space.workers(), Collector(masks));
  space.visit(space.all_levels(), [&, width = space.words()](size_t worker, const Word* states, size_t count) {
    if (over_steps) return collect_steps(space.stepper(worker), states, count, layout.words, collectors[worker]);
    collectors[worker].add(states, width, count);
  });
  for (size_t index = 0; index < tables.size(); ++index) {
    std::vector<RowSet> found;
    found.reserve(collectors.size());
    for (const Collector& collector : collectors) found.push_back(collector.found_for(index));
    const RowSet distinct = space.pool(std::move(found), false);
    core::Valuations& table = tables[index];
    table.rows = distinct.size();
    space.budget().reserve(table.rows * table.columns.size() * sizeof(core::Int));
    table.values.reserve(table.rows * table.columns.size());
    for (size_t row = 0; row < table.rows; ++row) {
      for (const core::Expr leaf : table.columns) table.values.push_back(field_of(leaf).get(distinct[row]));
    }
  }
}

}  // namespace kr::search
