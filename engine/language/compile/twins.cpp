#include "language/compile/twins.hpp"

namespace kr::compile {
namespace {

struct Swap {
  int type;
  int a;
  int b;

  Int operator()(Int member) const {
    if (member == a) return b;
    return member == b ? a : member;
  }
};

bool unchanged_by(const Swap& swap, const Value& table, const std::vector<Leaf>& leaves, const core::Pool& pool) {
  for (size_t cell = 0; cell < leaves.size(); ++cell) {
    auto image = static_cast<Int>(cell);
    for (const core::Coordinate& at : leaves[cell].coordinates) {
      if (at.type == swap.type) image += (swap(at.member) - at.member) * at.stride;
    }
    const Expr here = table.cells[cell];
    const Expr there = table.cells[image];
    const bool members = leaves[cell].type->symmetric == swap.type && pool.is_constant(here) && pool.is_constant(there);
    if (members ? swap(pool.range(here).lo) != pool.range(there).lo : here != there) return false;
  }
  return true;
}

}  // namespace

void Twins::blank_insignificant(const core::Pool& pool, Types& types) {
  constexpr Expr kBlank = ~Expr{0} - 1;
  for (Value& table : tables_) {
    const std::vector<Leaf>& leaves = types.leaves(table.type);
    for (size_t cell = 0; cell < leaves.size(); ++cell) {
      const Kind kind = leaves[cell].type->kind;
      if ((kind != Kind::String && kind != Kind::Origin) || !pool.is_constant(table.cells[cell])) continue;
      const auto covers_cell = [&](const auto& entry) {
        const auto& [marked, lo, hi] = entry;
        return marked == kind && Range{lo, hi}.covers(pool.range(table.cells[cell]));
      };
      if (std::ranges::none_of(significant_, covers_cell)) table.cells[cell] = kBlank;
    }
  }
}

void Twins::resolve(core::Model& model, Types& types) {
  blank_insignificant(model.pool, types);
  for (int type = 0; type < static_cast<int>(model.symmetric.size()); ++type) {
    std::vector<int>& twin = model.symmetric[type].twin;
    const auto interchangeable = [&](int a, int b) {
      return twin[a] == a && std::ranges::all_of(tables_, [&](const Value& table) {
               return unchanged_by({type, a, b}, table, types.leaves(table.type), model.pool);
             });
    };
    for (int member = 0; member < static_cast<int>(model.symmetric[type].members.size()); ++member) {
      int first = 0;
      while (first < member && !interchangeable(first, member)) ++first;
      twin.push_back(first);
    }
  }
}

}  // namespace kr::compile
