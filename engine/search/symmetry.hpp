// Exact symmetry reduction: maps every state of a class to one and the same member of it.
//
// Members are coloured by what the state says of them and of their neighbours, and sorted by colour. A tie between
// members that the state treats alike needs no breaking. Any other tie is broken in every way, and the least result
// wins: McKay's individualisation and refinement. Colours are hashes, but a collision only makes more ties.
// A `Sorter` settles most states before it comes to that.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "search/sorter.hpp"

namespace kr::search {

// Where each member goes. The members of all symmetric types are numbered together.
using Permutation = std::vector<std::uint16_t>;

// One for each thread.
class Symmetry {  // NOLINT(clang-analyzer-optin.performance.Padding): as for its Sorter.
 public:
  // The `pinned` members keep their names.
  Symmetry(const core::Model& model, const core::Layout& layout, bool enabled, const std::vector<int>& pinned = {});

  [[nodiscard]] bool trivial() const { return classes_.empty(); }
  [[nodiscard]] const Permutation& identity() const { return identity_; }
  // In place. Many states cost little more than one. `on_each` is told, in order, what was applied to each.
  using OnEach = std::function<void(size_t index, const Permutation& applied)>;
  void canonicalize(Word* states, size_t count, const OnEach& on_each = {});
  // Gives two twins each other's names, in place.
  void swap_members(Word* state, int type, int a, int b);
  // It may also be given a mapping that takes several twins to one.
  [[nodiscard]] int move_action(int action, const Permutation& permutation) const;
  [[nodiscard]] size_t action_count() const { return model_.actions.size(); }

  // By their numbers, in order, and each once.
  [[nodiscard]] std::vector<int> those_with_twins(const core::Coordinates& members) const;
  // One for each choice of the twins that are to get these members' names.
  [[nodiscard]] std::vector<Permutation> ways_to_name(const std::vector<int>& members) const;
  void rename_all(const Permutation& permutation, const Word* states, size_t count, Word* renamed) const;

 private:
  struct Place {
    int member;
    int stride;
  };
  // A slot that moves with its members, or holds one.
  struct Cell {
    core::Field field;
    int slot;
    int holds;  // The number of the first member of the type that it holds, or -1.
    Word tag;   // The same for all slots that a permutation can exchange.
    std::vector<Place> places{};
    Word members = 0;  // A filter for those of its places.
    Word held = 0;     // And one for those that it can hold.
    int owner = -1;    // The member that it speaks of, if it speaks of one alone.
  };
  // A cell that is not at its first value. Most are, and so need no looking at.
  struct Entry {
    const Cell* cell;
    Word code;
    Word members;  // A filter for those of its places, and the one that it holds.
  };
  using Colours = std::vector<Word>;

  [[nodiscard]] static int image(const Cell& cell, const Permutation& permutation);
  [[nodiscard]] static Word moved_code(const Cell& cell, Word code, const Permutation& permutation);
  void make_sorter();
  void search_for_form(Word* state);
  void rename(const Permutation& permutation, std::vector<Word>& renamed) const;
  void list_entries(Colours& colours);
  bool swap_is_harmless(int a, int b);
  void refine(Colours& colours);
  size_t sort_members(const Colours& colours);
  std::vector<int> tie_to_break(const Colours& colours);
  size_t search(size_t depth);
  size_t offer_leaf();

  const core::Model& model_;
  const core::Layout& layout_;
  std::vector<int> first_member_;          // Of each type.
  std::vector<std::vector<int>> classes_;  // Of twins, if there are at least two.
  std::vector<Cell> cells_;
  std::vector<Word> unmoved_;  // A mask.
  Permutation identity_;
  std::optional<Sorter> sorter_;

  const Word* state_ = nullptr;
  std::vector<Entry> room_for_entries_;
  std::span<const Entry> entries_;
  std::vector<Colours> colours_;  // For each depth.
  Colours gathered_;
  std::vector<std::vector<int>> sorted_;
  std::vector<int> path_;
  std::vector<int> best_path_;
  Permutation swap_;
  Permutation candidate_;
  Permutation best_;
  std::vector<Word> candidate_state_;
  std::vector<Word> best_state_;
  bool has_best_ = false;
};

}  // namespace kr::search
