// The quick way to a canonical form: no branches, and many states at once, so that it runs on vector instructions.
//
// It colours each member by what the state says of it and of its neighbours, and sorts the twins by colour, swapping
// only those that are next to each other. If any two that then tie can be swapped without changing the state, every
// order of the ties gives the same state, and that is the canonical one. If not, the state is left to `Symmetry`'s own
// search. Colours do not depend on names, so all the states of a class go the same way.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/pages.hpp"

namespace kr::search {

class Sorter {  // NOLINT(clang-analyzer-optin.performance.Padding): a column is aligned for vector instructions.
 public:
  static constexpr size_t kLanes = 64;
  // The work grows with the square of the number of twins.
  static constexpr size_t kMostTwins = 24;

  // A slot that moves with its members, or holds one. The members of all symmetric types are numbered together.
  struct Cell {
    core::Field field;
    Word tag;                  // The same for all slots that a permutation can exchange.
    std::vector<int> members;  // Those that it moves with.
    int holds;                 // The first member of the type that it holds, or -1.
    int type_size;
  };
  // Of two twins that are next to each other.
  struct Swap {
    int first;
    int second;
    std::vector<size_t> images;  // For each cell, the one that it changes places with.
  };

  // There is a list of swaps for each class of twins, in its order.
  Sorter(size_t words, size_t members, const std::vector<Cell>& cells, const std::vector<std::vector<Swap>>& classes);

  // In place, for up to kLanes states. Returns a bit for each that it has left as it was.
  Word sort(Word* states, size_t count);
  // After a sort, which member went to a place.
  [[nodiscard]] int member_at(size_t place, size_t lane) const { return origins_[place][lane]; }

 private:
  struct alignas(64) Column : std::array<std::uint16_t, kLanes> {};
  // Up to 16 bits of a cell.
  struct Piece {
    size_t plane;
    int shift;
    std::uint16_t mask;
    std::uint16_t tag;
    std::vector<int> members;
    int holds;
    int type_size;
  };
  struct Exchange {
    int first;
    int second;
    std::vector<std::pair<size_t, size_t>> pairs{};  // Of pieces.
    std::vector<size_t> holders{};                   // The pieces that may hold one of the two.
    std::vector<size_t> unmoved_holders{};
  };

  void unpack(const Word* states);
  void colour();
  void refine();
  void order(const Exchange& exchange);
  void note_harmful_tie(const Exchange& exchange);
  void pack(Word* states);
  void sort_all_lanes(Word* states);

  size_t words_;
  std::vector<Piece> pieces_;
  std::vector<std::vector<Exchange>> classes_;
  std::vector<std::uint16_t> first_colours_;
  bool has_links_ = false;

  std::vector<Column> planes_;  // The states, 16 bits at a time.
  std::vector<Column> codes_;   // For each piece.
  std::vector<Column> colours_;
  std::vector<Column> gathered_;
  std::vector<Column> origins_;
  Column undecided_{};
  std::vector<Word> padded_;
};

}  // namespace kr::search
