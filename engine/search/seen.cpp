#include "search/seen.hpp"

namespace kr::search {
namespace {

constexpr int kFirstTableBits = 12;
constexpr int kSmallTableBits = 20;  // Up to here the table quadruples, since filling it again costs more than space.

size_t most_states(size_t slots) { return slots / 4 * 3; }

}  // namespace

Seen::Seen(size_t words, size_t key_words, Crew& crew, Budget& budget)
    : words_(words), key_words_(key_words), crew_(crew), budget_(budget), table_(words, key_words, kFirstTableBits) {}

bool Seen::claim_more(size_t& room, size_t wanted) {
  const size_t more = wanted - room + table_.capacity() / 256 / crew_.size();
  if (claimed_.fetch_add(more, std::memory_order_relaxed) + more > most_states(table_.capacity())) {
    claimed_.fetch_sub(more, std::memory_order_relaxed);
    return false;
  }
  room += more;
  return true;
}

// States lie in the order of their hashes, so the old table is read and the new one written from front to back. The
// old one is given back as that goes, and the two together never take much more than the new one will.
void Seen::grow(size_t wanted) {
  constexpr size_t kSlotsAtOnce = 1 << 18;
  int bits = std::countr_zero(table_.capacity());
  bits += bits + 2 <= kSmallTableBits ? 2 : 1;
  while (most_states(size_t{1} << bits) < claimed_ + wanted) ++bits;
  budget_.reserve(((size_t{1} << bits) - table_.capacity()) * words_ * sizeof(Word));
  StateTable larger(words_, key_words_, bits);
  const size_t slots = std::min(kSlotsAtOnce, table_.capacity());
  crew_.share(table_.capacity() / slots, [&](size_t, size_t part) {
    budget_.check();
    table_.move_into(larger, part * slots, slots);
  });
  table_ = std::move(larger);
}

}  // namespace kr::search
