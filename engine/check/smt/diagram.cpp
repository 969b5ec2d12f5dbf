#include "check/smt/diagram.hpp"

#include <boost/container_hash/hash.hpp>
#include <numeric>

namespace kr::smt {
namespace {

using core::Int;

// The nodes of one column. A node is a list of edges, each three numbers: least value, greatest value, next node.
class Layer {
 public:
  Layer(Encoding& encoding, z3::expr variable, const std::vector<z3::expr>& next)
      : encoding_(encoding), variable_(std::move(variable)), next_(next) {}

  void add_edge(Int value, Int next) {
    const size_t end = edges_.size();
    if (end > 0 && edges_[end - 1] == next && edges_[end - 2] + 1 == value) {
      edges_[end - 2] = value;
    } else {
      edges_.insert(edges_.end(), {value, value, next});
    }
  }

  Int close_node() {
    const auto [entry, fresh] = numbers_.try_emplace(edges_, formulas.size());
    if (fresh) {
      z3::expr_vector ways(encoding_.context);
      for (size_t i = 0; i < edges_.size(); i += 3) {
        ways.push_back(encoding_.between(variable_, {edges_[i], edges_[i + 1]}) && next_[edges_[i + 2]]);
      }
      formulas.push_back(z3::mk_or(ways));
    }
    edges_.clear();
    return entry->second;
  }

  std::vector<z3::expr> formulas;

 private:
  Encoding& encoding_;
  z3::expr variable_;
  const std::vector<z3::expr>& next_;
  std::vector<Int> edges_;
  std::unordered_map<std::vector<Int>, Int, boost::hash<std::vector<Int>>> numbers_;
};

}  // namespace

// Sorted rows that agree before a column share a node there. The layers are built from the last column back.
z3::expr describe(Encoding& encoding, const core::Pool& pool, const core::Valuations& table, Budget& budget) {
  if (table.rows == 0) return encoding.context.bool_val(false);
  const size_t width = table.columns.size();
  struct Entry {
    const Int* row;
    size_t shared = 0;  // Columns in common with the entry before.
    Int node = 0;
  };
  std::vector<Entry> entries;
  entries.reserve(table.rows);
  for (size_t row = 0; row < table.rows; ++row) entries.push_back({table.values.data() + row * width});
  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    return std::lexicographical_compare(a.row, a.row + width, b.row, b.row + width);
  });
  for (size_t i = 1; i < entries.size(); ++i) {
    entries[i].shared =
        std::mismatch(entries[i].row, entries[i].row + width, entries[i - 1].row).first - entries[i].row;
  }
  std::vector<z3::expr> formulas{encoding.context.bool_val(true)};
  for (size_t column = width; column-- > 0;) {
    const core::Node& leaf = pool[table.columns[column]];
    Layer layer(encoding, encoding.variable(leaf.slot, leaf.op), formulas);
    std::vector<Entry> merged;
    for (size_t i = 0; i < entries.size(); ++i) {
      budget.check();
      if (i == 0 || entries[i].shared < column) merged.push_back(entries[i]);
      layer.add_edge(entries[i].row[column], entries[i].node);
      if (i + 1 == entries.size() || entries[i + 1].shared < column) merged.back().node = layer.close_node();
    }
    entries = std::move(merged);
    formulas = std::move(layer.formulas);
  }
  return formulas[0];
}

}  // namespace kr::smt
