// The quick way to a canonical form: no branches, and many states at once, so that it runs on vector instructions.
//
// It colours each member by what the state says of it and of its neighbours, and sorts the twins by colour. If any two
// that then tie can be swapped without changing the state, every order of the ties gives the same state, and that is
// the canonical one. If not, the state is left to `Symmetry`'s own search. Colours do not depend on names, so all the
// states of a class go the same way.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/pieces.hpp"

namespace kr::search {

class Sorter {  // NOLINT(clang-analyzer-optin.performance.Padding): a column is aligned for vector instructions.
 public:
  static constexpr size_t kLanes = 64;
  // Past this, ties of colours by chance get common.
  static constexpr size_t kMostTwins = 24;

  // `classes` are those of two or more twins.
  Sorter(size_t words, size_t members, const std::vector<Pieces::Cell>& cells,
         const std::vector<std::vector<int>>& classes);

  // In place, for up to kLanes states. Returns a bit for each that it has left as it was.
  Word sort(Word* states, size_t count);
  // After a sort, which member went to a place.
  [[nodiscard]] int member_at(size_t place, size_t lane) const { return origins_[place][lane]; }

 private:
  struct alignas(64) Column : std::array<std::uint16_t, kLanes> {};

  void unpack(const Word* states);
  void colour();
  void refine();
  void order(const Pieces::Exchange& exchange);
  void note_harmful_tie(const Pieces::Exchange& exchange);
  void pack(Word* states);
  void sort_all_lanes(Word* states);

  size_t words_;
  Pieces cut_;
  std::vector<Pieces::Exchange> network_;     // It sorts every class.
  std::vector<Pieces::Exchange> neighbours_;  // Of the twins that are next to each other.
  std::vector<std::uint16_t> first_colours_;

  std::vector<Column> planes_;  // The states, 16 bits at a time.
  std::vector<Column> codes_;   // For each piece.
  // Much of a wide state is 0 in all of a batch, and needs no work.
  std::vector<Word> set_bits_;
  std::vector<std::uint8_t> is_set_;       // For each piece, before the sort.
  std::vector<std::uint8_t> kind_is_set_;  // For each kind of strand.
  std::vector<Column> colours_;
  std::vector<Column> gathered_;
  std::vector<Column> origins_;
  Column undecided_{};
  std::vector<Word> padded_;
};

}  // namespace kr::search
