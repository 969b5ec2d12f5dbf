#include "search/pieces.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "search/state_table.hpp"

namespace kr::search {
namespace {

constexpr int kNoClass = -1;

// A cell as the twins alone can tell it. Its `role` stands for all that is the same in the cells that it is exchanged
// with: its kind, and for each index the class of twins or else the one member.
struct Share {
  std::vector<int> twins;
  std::vector<int> role;
  const Pieces::Cell* cell;
  bool holds_a_twin;
};

Share share_of(const Pieces::Cell& cell, const std::vector<int>& class_of) {
  const auto has_twins = [](int twins) { return twins != kNoClass; };
  const auto held = class_of.begin() + std::max(cell.holds, 0);
  Share entry{{}, {cell.kind}, &cell, std::any_of(held, held + cell.type_size, has_twins)};
  for (const int member : cell.members) {
    entry.role.push_back(has_twins(class_of[member]) ? class_of[member] : ~member);
    if (has_twins(class_of[member])) entry.twins.push_back(member);
  }
  std::ranges::stable_sort(entry.twins, {}, [&](int member) { return class_of[member]; });
  return entry;
}

}  // namespace

Pieces::Pieces(size_t members, const std::vector<Cell>& cells, const std::vector<std::vector<int>>& classes) {
  std::vector<int> class_of(members, kNoClass);
  for (int index = 0; index < std::ssize(classes); ++index) {
    for (const int member : classes[index]) class_of[member] = index;
  }
  std::vector<Share> entries;
  for (const Cell& cell : cells) {
    Share entry = share_of(cell, class_of);
    if (entry.holds_a_twin || !entry.twins.empty()) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, {}, [](const Share& each) { return std::tie(each.twins, each.holds_a_twin, each.role); });

  std::map<std::pair<std::vector<int>, size_t>, size_t> kind_numbers;
  int used = 0;
  for (const auto& [twins, role, cell, holds_a_twin] : entries) {
    const auto [first, is_first] = first_pieces_.emplace(twins, pieces.size());
    std::vector<int> twin_classes = twins;
    for (int& member : twin_classes) member = class_of[member];
    const int width = static_cast<int>(std::bit_width(cell->field.mask));
    if (is_first || holds_a_twin) used = kBits;
    for (int low = 0; low < width;) {
      if (used == kBits) {
        const size_t kind =
            kind_numbers.try_emplace({twin_classes, pieces.size() - first->second}, kind_numbers.size()).first->second;
        pieces.push_back({twins, static_cast<std::uint16_t>(mix(kind + 1) >> 48 | 1), holds_a_twin ? cell->holds : -1,
                          cell->type_size});
        used = 0;
      }
      const int taken = std::min(width - low, kBits - used);
      add_strands(cell->field, low, taken, used, kind_numbers.at({twin_classes, pieces.size() - 1 - first->second}));
      low += taken;
      used += taken;
    }
  }
  kinds = kind_numbers.size();
}

// From bit `low` of the field, to bit `offset` of the last piece.
void Pieces::add_strands(const core::Field& field, int low, int width, int offset, size_t kind) {
  for (int done = 0; done < width;) {
    const int bit = field.word * 64 + field.shift + low + done;
    const int taken = std::min(width - done, kBits - bit % kBits);
    const Strand strand{static_cast<size_t>(bit / kBits),
                        static_cast<std::uint16_t>(((1U << taken) - 1) << bit % kBits),
                        (offset + done - bit % kBits + kBits) % kBits, pieces.size() - 1, kind};
    const auto place = [](const Strand& each) { return std::tie(each.plane, each.rotation, each.piece); };
    if (!strands.empty() && place(strands.back()) == place(strand)) {
      strands.back().mask |= strand.mask;
    } else {
      strands.push_back(strand);
    }
    done += taken;
  }
}

Pieces::Exchange Pieces::exchange(int first, int second) const {
  Exchange exchange{first, second};
  for (size_t index = 0; index < pieces.size(); ++index) {
    const Piece& piece = pieces[index];
    std::vector<int> swapped = piece.members;
    for (int& member : swapped) member ^= member == first || member == second ? first ^ second : 0;
    const size_t image = index - first_pieces_.at(piece.members) + first_pieces_.at(swapped);
    if (index < image) exchange.pairs.emplace_back(index, image);
    if (!piece.may_hold(first)) continue;
    exchange.holders.push_back(index);
    if (image == index) exchange.unmoved_holders.push_back(index);
  }
  return exchange;
}

}  // namespace kr::search
