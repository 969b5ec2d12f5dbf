#include "search/sorter.hpp"

#include <numeric>
#include <utility>

#include "base/vectors.hpp"
#include "search/state_table.hpp"

namespace kr::search {
namespace {

using Lane = std::uint16_t;
constexpr size_t kPlanesInWord = 4;

template <class Column, class Function>
void fill_lanes(Column& target, Function value_of) {
  KR_INDEPENDENT_ROUNDS
  for (size_t i = 0; i < Sorter::kLanes; ++i) target[i] = static_cast<Lane>(value_of(i));
}

Lane all_if(bool condition) { return condition ? Lane{0xFFFF} : Lane{0}; }
Lane times(Lane a, Lane b) { return static_cast<Lane>(unsigned{a} * b); }
// By the bits that `power` of two stands for. As two products, it stays in narrow lanes.
Lane rotated(Lane value, Lane power) {
  return times(value, power) | static_cast<Lane>(unsigned{value} * power >> Pieces::kBits);
}
Lane power_of_two(int bits) { return static_cast<Lane>(1U << bits % Pieces::kBits); }

Lane stir(int value) {
  const Lane product = times(static_cast<Lane>(value), 0x9E37);
  return times(product ^ product >> 7, 0x6A4B);
}

// What to flip in a code, to swap two members in it.
Lane renaming(Lane code, Lane first, Lane second) {
  return (all_if(code == first) | all_if(code == second)) & (first ^ second);
}

// Code 0 is `none`.
Lane code_of(int member, int first_member) { return static_cast<Lane>(member - first_member + 1); }

// Batcher's merge exchange.
std::vector<std::pair<size_t, size_t>> sorting_network(size_t size) {
  std::vector<std::pair<size_t, size_t>> pairs;
  for (size_t run = 1; run < size; run *= 2) {
    for (size_t gap = run; gap > 0; gap /= 2) {
      for (size_t low = gap % run; low + gap < size; ++low) {
        if ((low - gap % run) / gap % 2 == 0 && low / (2 * run) == (low + gap) / (2 * run))
          pairs.emplace_back(low, low + gap);
      }
    }
  }
  return pairs;
}

}  // namespace

Sorter::Sorter(size_t words, size_t members, const std::vector<Pieces::Cell>& cells,
               const std::vector<std::vector<int>>& classes)
    : words_(words),
      cut_(members, cells, classes),
      planes_(words * kPlanesInWord),
      codes_(cut_.pieces.size()),
      set_bits_(words),
      is_set_(cut_.pieces.size()),
      kind_is_set_(cut_.kinds),
      colours_(members),
      gathered_(members),
      origins_(members),
      padded_(words * kLanes) {
  for (size_t member = 0; member < members; ++member) first_colours_.push_back(stir(static_cast<int>(member) + 1));
  for (const std::vector<int>& twins : classes) {
    for (size_t i = 1; i < twins.size(); ++i) {
      first_colours_[twins[i]] = first_colours_[twins[0]];
      neighbours_.push_back(cut_.exchange(twins[i - 1], twins[i]));
    }
    for (const auto& [low, high] : sorting_network(twins.size()))
      network_.push_back(cut_.exchange(twins[low], twins[high]));
  }
}

inline void Sorter::unpack(const Word* states) {
  for (size_t w = 0; w < words_; ++w) {
    std::array<Word, kLanes> column;
    for (size_t i = 0; i < kLanes; ++i) column[i] = states[i * words_ + w];
    set_bits_[w] = std::accumulate(column.begin(), column.end(), Word{0}, std::bit_or());
    for (size_t plane = 0; plane < kPlanesInWord; ++plane)
      fill_lanes(planes_[w * kPlanesInWord + plane], [&](size_t i) { return column[i] >> plane * Pieces::kBits; });
  }
  for (Column& code : codes_) fill_lanes(code, [](size_t) { return 0; });
  std::ranges::fill(is_set_, 0);
  std::ranges::fill(kind_is_set_, 0);
  for (const Pieces::Strand& strand : cut_.strands) {
    if ((set_bits_[strand.plane / kPlanesInWord] >> strand.plane % kPlanesInWord * Pieces::kBits & strand.mask) == 0)
      continue;
    is_set_[strand.piece] = kind_is_set_[strand.kind] = 1;
    Column& code = codes_[strand.piece];
    const Column& plane = planes_[strand.plane];
    fill_lanes(code, [&, mask = strand.mask, power = power_of_two(strand.rotation)](size_t i) {
      return code[i] | rotated(plane[i] & mask, power);
    });
  }
}

inline void Sorter::colour() {
  for (size_t member = 0; member < colours_.size(); ++member) {
    colours_[member].fill(first_colours_[member]);
    origins_[member].fill(static_cast<Lane>(member));
  }
  for (size_t index = 0; index < cut_.pieces.size(); ++index) {
    const Pieces::Piece& piece = cut_.pieces[index];
    if (piece.is_link()) continue;
    Column& colour = colours_[piece.members[0]];
    const Column& code = codes_[index];
    fill_lanes(colour, [&](size_t i) { return stir(colour[i] + code[i]); });
  }
}

// One round: each member takes in, for each link that it is part of, its role there and the others' colours. A link
// whose code is 0 counts for nothing.
inline void Sorter::refine() {
  for (size_t member = 0; member < colours_.size(); ++member) gathered_[member] = colours_[member];
  for (size_t index = 0; index < cut_.pieces.size(); ++index) {
    const Pieces::Piece& piece = cut_.pieces[index];
    if (!piece.is_link() || is_set_[index] == 0) continue;
    const Column& code = codes_[index];
    const int held_end = piece.holds < 0 ? piece.holds : piece.holds + piece.type_size;
    Column link;
    fill_lanes(link,
               [&, tag = piece.tag, plain = all_if(piece.holds < 0)](size_t i) { return tag + (code[i] & plain); });
    for (int held = piece.holds; held < held_end; ++held) {
      const Column& colour = gathered_[held];
      fill_lanes(link, [&, its = code_of(held, piece.holds)](size_t i) {
        return link[i] + (colour[i] & all_if(code[i] == its));
      });
    }
    for (const int member : piece.members) {
      const Column& colour = gathered_[member];
      fill_lanes(link, [&, its = code_of(member, piece.holds), marks = all_if(piece.may_hold(member))](size_t i) {
        return stir(link[i] + (marks & all_if(code[i] == its))) + colour[i];
      });
    }
    fill_lanes(link, [&](size_t i) { return stir(link[i]); });
    for (int held = piece.holds; held < held_end; ++held) {
      Column& colour = colours_[held];
      fill_lanes(colour, [&, its = code_of(held, piece.holds)](size_t i) {
        return colour[i] + (link[i] & all_if(code[i] == its));
      });
    }
    for (const int member : piece.members) {
      Column& colour = colours_[member];
      fill_lanes(link, [&](size_t i) { return stir(link[i] + 1); });
      fill_lanes(colour, [&](size_t i) { return colour[i] + (link[i] & all_if(code[i] != 0)); });
    }
  }
}

inline void Sorter::order(const Pieces::Exchange& exchange) {
  Column wrong;
  const Column& first = colours_[exchange.first];
  const Column& second = colours_[exchange.second];
  fill_lanes(wrong, [&](size_t i) {
    return all_if(static_cast<std::int16_t>(first[i]) > static_cast<std::int16_t>(second[i]));
  });
  const auto swap = [&](Column& a, Column& b) {
    Column difference;
    fill_lanes(difference, [&](size_t i) { return (a[i] ^ b[i]) & wrong[i]; });
    fill_lanes(a, [&](size_t i) { return a[i] ^ difference[i]; });
    fill_lanes(b, [&](size_t i) { return b[i] ^ difference[i]; });
  };
  swap(colours_[exchange.first], colours_[exchange.second]);
  swap(origins_[exchange.first], origins_[exchange.second]);
  for (const auto& [a, b] : exchange.pairs) swap(codes_[a], codes_[b]);
  for (const size_t holder : exchange.holders) {
    Column& code = codes_[holder];
    const Lane a = code_of(exchange.first, cut_.pieces[holder].holds);
    const Lane b = code_of(exchange.second, cut_.pieces[holder].holds);
    fill_lanes(code, [&](size_t i) { return code[i] ^ (renaming(code[i], a, b) & wrong[i]); });
  }
}

inline void Sorter::note_harmful_tie(const Pieces::Exchange& exchange) {
  const Column& first = colours_[exchange.first];
  const Column& second = colours_[exchange.second];
  Column tied;
  fill_lanes(tied, [&](size_t i) { return all_if(first[i] == second[i]); });
  const auto compare = [&](size_t from, size_t to) {
    const Pieces::Piece& piece = cut_.pieces[from];
    const bool renames = piece.may_hold(exchange.first);
    const Lane a = renames ? code_of(exchange.first, piece.holds) : 0;
    const Lane b = renames ? code_of(exchange.second, piece.holds) : 0;
    const Column& code = codes_[from];
    const Column& there = codes_[to];
    fill_lanes(undecided_,
               [&](size_t i) { return undecided_[i] | ((code[i] ^ renaming(code[i], a, b) ^ there[i]) & tied[i]); });
  };
  for (const auto& [a, b] : exchange.pairs) compare(a, b);
  for (const size_t holder : exchange.unmoved_holders) compare(holder, holder);
}

inline void Sorter::pack(Word* states) {
  for (const Pieces::Strand& strand : cut_.strands) {
    if (kind_is_set_[strand.kind] == 0) continue;
    const Column& code = codes_[strand.piece];
    Column& plane = planes_[strand.plane];
    fill_lanes(plane, [&, mask = strand.mask, power = power_of_two(Pieces::kBits - strand.rotation)](size_t i) {
      return plane[i] ^ ((plane[i] ^ rotated(code[i], power)) & mask & all_if(undecided_[i] == 0));
    });
  }
  for (size_t w = 0; w < words_; ++w) {
    const Column* planes = &planes_[w * kPlanesInWord];
    std::array<Word, kLanes> column;
    for (size_t i = 0; i < kLanes; ++i) {
      column[i] = Word{planes[0][i]} | Word{planes[1][i]} << 16 | Word{planes[2][i]} << 32 | Word{planes[3][i]} << 48;
    }
    for (size_t i = 0; i < kLanes; ++i) states[i * words_ + w] = column[i];
  }
}

KR_FOR_EACH_VECTOR_WIDTH void Sorter::sort_all_lanes(Word* states) {
  constexpr int kRounds = 2;
  unpack(states);
  colour();
  for (int round = 0; round < kRounds; ++round) refine();
  for (const Pieces::Exchange& exchange : network_) order(exchange);
  undecided_ = {};
  for (const Pieces::Exchange& exchange : neighbours_) note_harmful_tie(exchange);
  pack(states);
}

Word Sorter::sort(Word* states, size_t count) {
  if (count == kLanes) {
    sort_all_lanes(states);
  } else {
    std::copy_n(states, count * words_, padded_.begin());
    sort_all_lanes(padded_.data());
    std::copy_n(padded_.begin(), count * words_, states);
  }
  Word left = 0;
  for (size_t i = 0; i < count; ++i) left |= Word{undecided_[i] != 0 ? 1U : 0U} << i;
  return left;
}

}  // namespace kr::search
