#include "search/symmetry.hpp"

#include <utility>

#include "search/state_table.hpp"

namespace kr::search {
namespace {

constexpr size_t kCarryOn = SIZE_MAX;

Word scramble(Word value) {
  value = mix(value + 1);
  return value ^ value >> 29;
}

Word filter_bit(int member) { return Word{1} << member % 64; }

}  // namespace

Symmetry::Symmetry(const core::Model& model, const core::Layout& layout, bool enabled, const std::vector<int>& pinned)
    : model_(model),
      layout_(layout),
      unmoved_(layout.words, ~Word{0}),
      candidate_state_(layout.words),
      best_state_(layout.words) {
  for (const core::SymmetricType& type : model.symmetric) {
    const int first = static_cast<int>(identity_.size());
    first_member_.push_back(first);
    std::vector<std::vector<int>> twins(type.twin.size());
    for (const int twin : type.twin) {
      const int member = static_cast<int>(identity_.size());
      if (std::ranges::count(pinned, member) == 0) twins[twin].push_back(member);
      identity_.push_back(identity_.size());
    }
    std::ranges::copy_if(twins, std::back_inserter(classes_),
                         [&](const auto& members) { return enabled && members.size() > 1; });
  }
  for (int slot = 0; slot < std::ssize(model.slots) && !trivial(); ++slot) {
    const core::Slot& declared = model.slots[slot];
    const int type = declared.type->symmetric;
    if (layout.fields[slot].mask == 0 || (type < 0 && declared.coordinates.empty())) continue;
    Cell cell{layout.fields[slot], slot, type < 0 ? -1 : first_member_[type],
              scramble(model.representative(slot, declared.coordinates))};
    for (const core::Coordinate& at : declared.coordinates) {
      cell.places.push_back({first_member_[at.type] + at.member, at.stride});
      cell.members |= filter_bit(cell.places.back().member);
    }
    for (size_t member = 0; type >= 0 && member < model.symmetric[type].twin.size(); ++member)
      cell.held |= filter_bit(cell.holds + static_cast<int>(member));
    if (type < 0 && cell.places.size() == 1) cell.owner = cell.places[0].member;
    unmoved_[cell.field.word] &= ~(cell.field.mask << cell.field.shift);
    cells_.push_back(std::move(cell));
  }
  room_for_entries_.resize(cells_.size());
  colours_.assign(identity_.size() + 1, Colours(identity_.size()));
  sorted_ = classes_;
  swap_ = candidate_ = best_ = identity_;
  const auto few = [](const std::vector<int>& twins) { return twins.size() <= Sorter::kMostTwins; };
  if (!trivial() && identity_.size() <= 4 * Sorter::kMostTwins && std::ranges::all_of(classes_, few)) make_sorter();
}

void Symmetry::make_sorter() {
  std::vector<Pieces::Cell> cells;
  for (const Cell& cell : cells_) {
    const core::Slot& slot = model_.slots[cell.slot];
    const int size = cell.holds < 0 ? 0 : static_cast<int>(model_.symmetric[slot.type->symmetric].twin.size());
    cells.push_back({cell.field, model_.representative(cell.slot, slot.coordinates), {}, cell.holds, size});
    for (const Place& place : cell.places) cells.back().members.push_back(place.member);
  }
  sorter_.emplace(layout_.words, identity_.size(), cells, classes_);
}

int Symmetry::move_action(int action, const Permutation& permutation) const {
  int moved = action;
  for (const core::Coordinate& at : model_.actions[action].coordinates) {
    const int member = first_member_[at.type] + at.member;
    moved += (permutation[member] - member) * at.stride;
  }
  return moved;
}

std::vector<int> Symmetry::those_with_twins(const core::Coordinates& members) const {
  std::vector<int> found;
  for (const std::vector<int>& twins : classes_) {
    std::ranges::copy_if(twins, std::back_inserter(found), [&](int twin) {
      return std::ranges::any_of(
          members, [&](const core::Coordinate& at) { return first_member_[at.type] + at.member == twin; });
    });
  }
  return found;
}

std::vector<Permutation> Symmetry::ways_to_name(const std::vector<int>& members) const {
  std::vector<Permutation> ways{identity_};
  for (auto member = members.begin(); member != members.end(); ++member) {
    const auto has_it = [&](const std::vector<int>& twins) { return std::ranges::count(twins, *member) > 0; };
    for (const Permutation& way : std::exchange(ways, {})) {
      for (const int twin : *std::ranges::find_if(classes_, has_it)) {
        if (std::find(members.begin(), member, way[twin]) != member) continue;
        Permutation& next = ways.emplace_back(way);
        std::swap(next[twin], *std::ranges::find(next, *member));
      }
    }
  }
  return ways;
}

void Symmetry::rename_all(const Permutation& permutation, const Word* states, size_t count, Word* renamed) const {
  const size_t words = layout_.words;
  Word moved = 0;
  for (int member = 0; member < std::ssize(permutation); ++member)
    moved |= permutation[member] != member ? filter_bit(member) : 0;
  std::copy_n(states, count * words, renamed);
  for (const Cell& cell : cells_) {
    if (((cell.members | cell.held) & moved) == 0) continue;
    const core::Field target = layout_.fields[image(cell, permutation)];
    for (size_t i = 0; i < count; ++i) {
      const Word code = moved_code(cell, cell.field.code(states + i * words), permutation);
      target.set(renamed + i * words, static_cast<core::Int>(code) + target.base);
    }
  }
}

int Symmetry::image(const Cell& cell, const Permutation& permutation) {
  int slot = cell.slot;
  for (const Place& place : cell.places) slot += (permutation[place.member] - place.member) * place.stride;
  return slot;
}

// Code 0 is `none`.
Word Symmetry::moved_code(const Cell& cell, Word code, const Permutation& permutation) {
  return cell.holds < 0 || code == 0 ? code : permutation[cell.holds + code - 1] - cell.holds + 1;
}

// Also gives each member its first colour.
void Symmetry::list_entries(Colours& colours) {
  std::ranges::fill(colours, 0);
  Entry* next = room_for_entries_.data();
  for (const Cell& cell : cells_) {
    const Word code = cell.field.code(state_);
    if (code == 0) continue;
    *next++ = {&cell, code, cell.members | (cell.holds < 0 ? 0 : filter_bit(cell.holds + static_cast<int>(code) - 1))};
  }
  entries_ = {room_for_entries_.data(), next};
  for (const auto& [cell, code, members] : entries_) {
    if (cell->owner >= 0) colours[cell->owner] += code * cell->tag;
  }
}

// If every entry maps to an entry, the other cells map to each other.
bool Symmetry::swap_is_harmless(int a, int b) {
  const Word swapped = filter_bit(a) | filter_bit(b);
  std::swap(swap_[a], swap_[b]);
  const bool harmless = std::ranges::all_of(entries_, [&](const Entry& entry) {
    const Cell& cell = *entry.cell;
    return (entry.members & swapped) == 0 ||
           layout_.fields[image(cell, swap_)].code(state_) == moved_code(cell, entry.code, swap_);
  });
  std::swap(swap_[a], swap_[b]);
  return harmless;
}

// One round: each member takes in, for each link that it is part of, its role there and the others' colours.
void Symmetry::refine(Colours& colours) {
  gathered_ = colours;
  for (const Entry& entry : entries_) {
    const Cell& cell = *entry.cell;
    const Word code = entry.code;
    if (cell.owner >= 0) continue;
    const int held = cell.holds < 0 ? -1 : cell.holds + static_cast<int>(code) - 1;
    Word link = cell.tag + (held < 0 ? code : gathered_[held]);
    for (const Place& place : cell.places)
      link = scramble(link + (place.member == held ? 1 : 0)) + gathered_[place.member];
    if (held >= 0) colours[held] += scramble(link);
    for (const Place& place : cell.places) colours[place.member] += scramble(++link);
  }
}

// Returns how many members tie with the one before.
size_t Symmetry::sort_members(const Colours& colours) {
  size_t ties = 0;
  for (size_t c = 0; c < classes_.size(); ++c) {
    std::vector<int>& members = sorted_[c];
    for (size_t i = 0; i < members.size(); ++i) {
      const int member = classes_[c][i];
      size_t at = i;
      for (; at > 0 && colours[members[at - 1]] > colours[member]; --at) members[at] = members[at - 1];
      members[at] = member;
      ties += at > 0 && colours[members[at - 1]] == colours[member] ? 1 : 0;
    }
  }
  return ties;
}

// From the first tie that matters: one member for each way to break it.
std::vector<int> Symmetry::tie_to_break(const Colours& colours) {
  for (const std::vector<int>& members : sorted_) {
    for (auto first = members.begin(), last = first; first != members.end(); first = last) {
      last = std::find_if(first, members.end(), [&](int member) { return colours[member] != colours[*first]; });
      if (std::all_of(first + 1, last, [&](int member) { return swap_is_harmless(*first, member); })) continue;
      std::vector<int> distinct;
      for (; first != last; ++first) {
        if (std::ranges::none_of(distinct, [&](int other) { return swap_is_harmless(other, *first); }))
          distinct.push_back(*first);
      }
      return distinct;
    }
  }
  return {};
}

void Symmetry::rename(const Permutation& permutation, std::vector<Word>& renamed) const {
  for (size_t w = 0; w < layout_.words; ++w) renamed[w] = state_[w] & unmoved_[w];
  for (const Entry& entry : entries_) {
    const core::Field& target = layout_.fields[image(*entry.cell, permutation)];
    renamed[target.word] |= moved_code(*entry.cell, entry.code, permutation) << target.shift;
  }
}

// A leaf equal to the best one shows an automorphism. If that maps the one's path to the other's, the rest of the
// branch at which they parted repeats what has been seen. Returns the depth to resume at.
size_t Symmetry::offer_leaf() {
  for (size_t c = 0; c < classes_.size(); ++c) {
    for (size_t i = 0; i < classes_[c].size(); ++i) candidate_[sorted_[c][i]] = classes_[c][i];
  }
  rename(candidate_, candidate_state_);
  if (!has_best_ || candidate_state_ < best_state_) {
    has_best_ = true;
    best_state_.swap(candidate_state_);
    best_.swap(candidate_);
    best_path_ = path_;
  } else if (candidate_state_ == best_state_) {
    for (size_t depth = 0; depth < std::min(path_.size(), best_path_.size()); ++depth) {
      if (candidate_[path_[depth]] != best_[best_path_[depth]]) break;
      if (path_[depth] != best_path_[depth]) return depth;
    }
  }
  return kCarryOn;
}

size_t Symmetry::search(size_t depth) {
  Colours& colours = colours_[depth];
  std::vector<int> choices;
  for (size_t before = SIZE_MAX, ties = sort_members(colours); ties > 0 && ties < before;) {
    choices = tie_to_break(colours);
    if (choices.empty()) break;
    refine(colours);
    before = std::exchange(ties, sort_members(colours));
    choices = ties == before ? tie_to_break(colours) : std::vector<int>();
  }
  if (choices.empty()) return offer_leaf();
  for (const int member : choices) {
    colours_.at(depth + 1) = colours;
    colours_[depth + 1][member] = scramble(colours[member] + depth);
    path_.push_back(member);
    const size_t resume_at = search(depth + 1);
    path_.pop_back();
    if (resume_at < depth) return resume_at;
  }
  return kCarryOn;
}

// Leaves what it applied in `best_`.
void Symmetry::search_for_form(Word* state) {
  state_ = state;
  list_entries(colours_[0]);
  has_best_ = false;
  search(0);
  std::ranges::copy(best_state_, state);
}

void Symmetry::canonicalize(Word* states, size_t count, const OnEach& on_each) {
  if (trivial()) {
    for (size_t index = 0; index < count && on_each; ++index) on_each(index, identity_);
    return;
  }
  for (size_t first = 0; first < count; first += Sorter::kLanes) {
    Word* const batch = states + first * layout_.words;
    const size_t lanes = std::min(Sorter::kLanes, count - first);
    const Word all = ~Word{0} >> (64 - lanes);
    const Word left = sorter_ ? sorter_->sort(batch, lanes) : all;
    for (Word rest = on_each ? all : left; rest != 0; rest &= rest - 1) {
      const size_t lane = std::countr_zero(rest);
      if ((left >> lane & 1) != 0) {
        search_for_form(batch + lane * layout_.words);
      } else {
        for (size_t place = 0; place < best_.size(); ++place) best_[sorter_.value().member_at(place, lane)] = place;
      }
      if (on_each) on_each(first + lane, best_);
    }
  }
}

void Symmetry::swap_members(Word* state, int type, int a, int b) {
  std::swap(swap_[first_member_[type] + a], swap_[first_member_[type] + b]);
  rename_all(swap_, state, 1, candidate_state_.data());
  std::swap(swap_[first_member_[type] + a], swap_[first_member_[type] + b]);
  std::ranges::copy(candidate_state_, state);
}

}  // namespace kr::search
