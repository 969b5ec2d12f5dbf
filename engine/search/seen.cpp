#include "search/seen.hpp"

namespace kr::search {
namespace {

constexpr int kFirstTableBits = 12;
constexpr int kSmallTableBits = 20;  // Up to here the table quadruples, since filling it again costs more than space.

size_t most_states(size_t slots) { return slots / 4 * 3; }

// Stands in for an arena.
struct InPlace {
  static const Word* add(const Word* state) { return state; }
  static void take_back() {}
};

}  // namespace

Seen::Seen(size_t words, size_t key_words, Crew& crew, Budget& budget)
    : words_(words), key_words_(key_words), crew_(crew), budget_(budget), table_(make_table(kFirstTableBits)) {}

// States with zones move in their arena, as those that others include are dropped.
bool Seen::keeps_addresses() const { return words_ > 2 && words_ == key_words_; }

Seen::Table Seen::make_table(int log2_slots) const {
  if (keeps_addresses()) return AddressTable(words_, log2_slots);
  return StateTable(words_, key_words_, log2_slots);
}

size_t Seen::capacity() const {
  return std::visit([](const auto& table) { return table.capacity(); }, table_);
}

void Seen::insert(Block states, Arena* arena, std::vector<std::uint32_t>& fresh) {
  fresh.resize(states.count);
  std::uint32_t* end = fresh.data();
  const auto note = [&](size_t index) { *end++ = index; };
  if (StateTable* table = std::get_if<StateTable>(&table_)) {
    table->insert(states.states, states.count, note);
    for (const std::uint32_t* index = fresh.data(); index != end && arena != nullptr; ++index)
      arena->add(states.states + *index * words_);
  } else if (arena != nullptr) {
    std::get<AddressTable>(table_).insert(states.states, states.count, *arena, note);
  } else {
    InPlace in_place;
    std::get<AddressTable>(table_).insert(states.states, states.count, in_place, note);
  }
  fresh.resize(end - fresh.data());
}

bool Seen::claim_more(size_t& room, size_t wanted) {
  const size_t more = wanted - room + capacity() / 256 / crew_.size();
  if (claimed_.fetch_add(more, std::memory_order_relaxed) + more > most_states(capacity())) {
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
  int bits = std::countr_zero(capacity());
  bits += bits + 2 <= kSmallTableBits ? 2 : 1;
  while (most_states(size_t{1} << bits) < claimed_ + wanted) ++bits;
  budget_.reserve(((size_t{1} << bits) - capacity()) * (keeps_addresses() ? 1 : words_) * sizeof(Word));
  Table larger = make_table(bits);
  const size_t slots = std::min(kSlotsAtOnce, capacity());
  crew_.share(capacity() / slots, [&](size_t, size_t part) {
    budget_.check();
    std::visit([&]<class Kind>(Kind& table) { table.move_into(std::get<Kind>(larger), part * slots, slots); }, table_);
  });
  table_ = std::move(larger);
}

}  // namespace kr::search
