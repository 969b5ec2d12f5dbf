// The slots that a permutation can change, regrouped for the sorter: the bits that move with the same twins are put
// side by side, 16 to a piece, so that to swap two twins takes a few operations however many slots they have.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "search/pages.hpp"

namespace kr::search {

class Pieces {
 public:
  static constexpr int kBits = 16;

  // A slot that moves with its members, or holds one. The members of all symmetric types are numbered together.
  struct Cell {
    core::Field field;
    int kind;                  // The same for all slots that a permutation can exchange.
    std::vector<int> members;  // Those that it moves with.
    int holds;                 // The first member of the type that it holds, or -1.
    int type_size;
  };
  // One that holds a member has nothing else.
  struct Piece {
    std::vector<int> members;  // Only those that have twins.
    std::uint16_t tag;         // The same for all pieces that a permutation can exchange.
    int holds;
    int type_size;

    [[nodiscard]] bool is_link() const { return holds >= 0 || members.size() != 1; }
    [[nodiscard]] bool may_hold(int member) const {
      return holds >= 0 && member >= holds && member < holds + type_size;
    }
  };
  // Some bits of a plane, which is 16 bits of a state. Rotated left, they are in their place in a piece.
  struct Strand {
    size_t plane;
    std::uint16_t mask;
    int rotation;
    size_t piece;
    size_t kind;  // A permutation moves bits only among the strands of one kind.
  };
  // Of two twins.
  struct Exchange {
    int first;
    int second;
    std::vector<std::pair<size_t, size_t>> pairs{};  // Of pieces.
    std::vector<size_t> holders{};                   // The pieces that may hold one of the two.
    std::vector<size_t> unmoved_holders{};
  };

  Pieces(size_t members, const std::vector<Cell>& cells, const std::vector<std::vector<int>>& classes);

  [[nodiscard]] Exchange exchange(int first, int second) const;

  std::vector<Piece> pieces;
  std::vector<Strand> strands;
  size_t kinds = 0;

 private:
  void add_strands(const core::Field& field, int low, int width, int offset, size_t kind);

  std::map<std::vector<int>, size_t> first_pieces_;  // By their members.
};

}  // namespace kr::search
