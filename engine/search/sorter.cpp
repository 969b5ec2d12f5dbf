#include "search/sorter.hpp"

#include <bit>
#include <utility>

#include "base/vectors.hpp"
#include "search/state_table.hpp"

namespace kr::search {
namespace {

using Lane = std::uint16_t;
constexpr int kLaneBits = 16;
constexpr size_t kPlanesInWord = 4;

template <class Column, class Function>
void fill_lanes(Column& target, Function value_of) {
  KR_INDEPENDENT_ROUNDS
  for (size_t i = 0; i < Sorter::kLanes; ++i) target[i] = static_cast<Lane>(value_of(i));
}

Lane all_if(bool condition) { return condition ? Lane{0xFFFF} : Lane{0}; }
Lane times(Lane a, Lane b) { return static_cast<Lane>(unsigned{a} * b); }
Lane shifted_up(Lane value, int bits) { return times(value, static_cast<Lane>(1U << bits)); }
// For 1 to 16 bits. As a product, it stays in narrow lanes.
Lane shifted_down(Lane value, int bits) {
  return static_cast<Lane>(unsigned{value} * static_cast<Lane>(1U << (kLaneBits - bits)) >> kLaneBits);
}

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

}  // namespace

Sorter::Sorter(size_t words, size_t members, const std::vector<Cell>& cells,
               const std::vector<std::vector<Swap>>& classes)
    : words_(words),
      planes_(words * kPlanesInWord + 1),
      colours_(members),
      gathered_(members),
      origins_(members),
      padded_(words * kLanes) {
  std::vector<size_t> first_piece;
  for (const Cell& cell : cells) {
    first_piece.push_back(pieces_.size());
    for (int low = 0; low < static_cast<int>(std::bit_width(cell.field.mask)); low += kLaneBits) {
      const int bit = cell.field.word * 64 + cell.field.shift + low;
      pieces_.push_back({static_cast<size_t>(bit / kLaneBits), bit % kLaneBits,
                         static_cast<Lane>(cell.field.mask >> low), static_cast<Lane>(mix(cell.tag + low) >> 48 | 1),
                         cell.members, cell.holds, cell.type_size});
    }
    has_links_ = has_links_ || cell.holds >= 0 || cell.members.size() > 1;
  }
  first_piece.push_back(pieces_.size());
  codes_.resize(pieces_.size());

  for (size_t member = 0; member < members; ++member) first_colours_.push_back(stir(static_cast<int>(member) + 1));
  for (const std::vector<Swap>& swaps : classes) {
    std::vector<Exchange>& exchanges = classes_.emplace_back();
    for (const Swap& swap : swaps) {
      first_colours_[swap.second] = first_colours_[swap.first];
      Exchange& exchange = exchanges.emplace_back(Exchange{swap.first, swap.second});
      for (size_t cell = 0; cell < cells.size(); ++cell) {
        const size_t image = swap.images[cell];
        for (size_t i = 0; cell < image && first_piece[cell] + i < first_piece[cell + 1]; ++i)
          exchange.pairs.emplace_back(first_piece[cell] + i, first_piece[image] + i);
        const int holds = cells[cell].holds;
        if (holds < 0 || swap.first < holds || swap.first >= holds + cells[cell].type_size) continue;
        exchange.holders.push_back(first_piece[cell]);
        if (image == cell) exchange.unmoved_holders.push_back(first_piece[cell]);
      }
    }
  }
}

inline void Sorter::unpack(const Word* states) {
  for (size_t w = 0; w < words_; ++w) {
    std::array<Word, kLanes> column;
    for (size_t i = 0; i < kLanes; ++i) column[i] = states[i * words_ + w];
    for (size_t plane = 0; plane < kPlanesInWord; ++plane)
      fill_lanes(planes_[w * kPlanesInWord + plane], [&](size_t i) { return column[i] >> plane * kLaneBits; });
  }
  for (size_t index = 0; index < pieces_.size(); ++index) {
    const Column& low = planes_[pieces_[index].plane];
    const Column& high = planes_[pieces_[index].plane + 1];
    const int shift = pieces_[index].shift;
    const Lane mask = pieces_[index].mask;
    if (shift == 0) {
      fill_lanes(codes_[index], [&](size_t i) { return low[i] & mask; });
    } else {
      fill_lanes(codes_[index], [&](size_t i) {
        return (shifted_down(low[i], shift) | shifted_up(high[i], kLaneBits - shift)) & mask;
      });
    }
  }
}

inline void Sorter::colour() {
  for (size_t member = 0; member < colours_.size(); ++member) {
    colours_[member].fill(first_colours_[member]);
    origins_[member].fill(static_cast<Lane>(member));
  }
  for (size_t index = 0; index < pieces_.size(); ++index) {
    const Piece& piece = pieces_[index];
    if (piece.holds >= 0 || piece.members.size() != 1) continue;
    Column& colour = colours_[piece.members[0]];
    const Column& code = codes_[index];
    fill_lanes(colour, [&, tag = piece.tag](size_t i) { return colour[i] + times(code[i], tag); });
  }
}

// One round: each member takes in, for each link that it is part of, its role there and the others' colours.
inline void Sorter::refine() {
  for (size_t member = 0; member < colours_.size(); ++member) gathered_[member] = colours_[member];
  for (size_t index = 0; index < pieces_.size(); ++index) {
    const Piece& piece = pieces_[index];
    if (piece.holds < 0 && piece.members.size() == 1) continue;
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
      const bool may_hold_it = member >= piece.holds && member < held_end;
      fill_lanes(link, [&, its = code_of(member, piece.holds), marks = all_if(may_hold_it)](size_t i) {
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
      fill_lanes(colour, [&](size_t i) { return colour[i] + link[i]; });
    }
  }
}

inline void Sorter::order(const Exchange& exchange) {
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
    const Lane a = code_of(exchange.first, pieces_[holder].holds);
    const Lane b = code_of(exchange.second, pieces_[holder].holds);
    fill_lanes(code, [&](size_t i) { return code[i] ^ (renaming(code[i], a, b) & wrong[i]); });
  }
}

inline void Sorter::note_harmful_tie(const Exchange& exchange) {
  Column changed{};
  const auto compare = [&](size_t from, size_t to) {
    const Piece& piece = pieces_[from];
    const bool renames =
        piece.holds >= 0 && exchange.first >= piece.holds && exchange.first < piece.holds + piece.type_size;
    const Lane a = renames ? code_of(exchange.first, piece.holds) : 0;
    const Lane b = renames ? code_of(exchange.second, piece.holds) : 0;
    const Column& code = codes_[from];
    const Column& there = codes_[to];
    fill_lanes(changed, [&](size_t i) { return changed[i] | (code[i] ^ renaming(code[i], a, b) ^ there[i]); });
  };
  for (const auto& [a, b] : exchange.pairs) compare(a, b);
  for (const size_t holder : exchange.unmoved_holders) compare(holder, holder);
  const Column& first = colours_[exchange.first];
  const Column& second = colours_[exchange.second];
  fill_lanes(undecided_, [&](size_t i) { return undecided_[i] | (changed[i] & all_if(first[i] == second[i])); });
}

inline void Sorter::pack(Word* states) {
  Column decided;
  fill_lanes(decided, [&](size_t i) { return all_if(undecided_[i] == 0); });
  for (size_t index = 0; index < pieces_.size(); ++index) {
    const Column& code = codes_[index];
    const int shift = pieces_[index].shift;
    const unsigned mask = unsigned{pieces_[index].mask} << shift;
    Column& low = planes_[pieces_[index].plane];
    fill_lanes(low, [&, own = static_cast<Lane>(mask)](size_t i) {
      return low[i] ^ ((low[i] ^ shifted_up(code[i], shift)) & own & decided[i]);
    });
    if (mask >> kLaneBits == 0) continue;
    Column& high = planes_[pieces_[index].plane + 1];
    fill_lanes(high, [&, own = static_cast<Lane>(mask >> kLaneBits)](size_t i) {
      return high[i] ^ ((high[i] ^ shifted_down(code[i], kLaneBits - shift)) & own & decided[i]);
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
  for (int round = 0; round < kRounds && has_links_; ++round) refine();
  for (const std::vector<Exchange>& exchanges : classes_) {
    for (size_t end = exchanges.size(); end > 0; --end) {
      for (size_t i = 0; i < end; ++i) order(exchanges[i]);
    }
  }
  undecided_ = {};
  for (const std::vector<Exchange>& exchanges : classes_) {
    for (const Exchange& exchange : exchanges) note_harmful_tie(exchange);
  }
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
