// The set of seen states where they are wide. A slot has only the address of a state that is kept elsewhere, so the
// empty ones cost a word each. It is for any number of threads at once, and probes linearly.
//
// An empty slot is 0. One compare-and-swap fills it, once the state is in its place.
#pragma once

#include <span>
#include <utility>

#include "search/state_table.hpp"

namespace kr::search {

class AddressTable {
 public:
  AddressTable(size_t words, int log2_slots)
      : words_(words), shift_(64 - log2_slots), last_((size_t{1} << log2_slots) - 1), slots_(last_ + 1) {}

  [[nodiscard]] size_t capacity() const { return last_ + 1; }

  // As for a StateTable. `store.add(state)` gives the address of a copy that will never move or change, and
  // `store.take_back()` undoes the last of those.
  template <class Store, class OnNew>
  void insert(const Word* states, size_t count, Store& store, OnNew on_new) {
    const auto start = [&](size_t index) {
      const Word hash = hash_words(states + index * words_, words_);
      __builtin_prefetch(slots_.data() + (hash >> shift_));
      return Lookup{index, hash >> shift_, tag_of(hash)};
    };
    interleave(count, start, [&](Lookup& lookup) {
      const Outcome outcome = pursue(lookup, states + lookup.index * words_, store);
      if (outcome == Outcome::Added) on_new(lookup.index);
      return outcome != Outcome::Waiting;
    });
  }

  // As for a StateTable.
  void move_into(AddressTable& other, size_t first, size_t count) {
    Word* const entries = slots_.data() + first;
    size_t found = 0;
    for (const Word entry : std::span(entries, count)) {
      entries[found] = entry;
      found += entry != 0 ? 1 : 0;
    }
    for (size_t i = 0; i < found; ++i) {
      if (i + kLookupsAtOnce < found) fetch_state(entries[i + kLookupsAtOnce]);
      size_t at = hash_words(state_at(entries[i]), words_) >> other.shift_;
      for (Word empty = 0; !other.slot(at).compare_exchange_strong(empty, entries[i]); empty = 0)
        at = (at + 1) & other.last_;
    }
    slots_.release(first, count);
  }

 private:
  // Linux hands out no higher address unless it is asked to. The other bits have some of the state's hash.
  static constexpr int kAddressBits = 48;
  static constexpr Word kAddress = (Word{1} << kAddressBits) - 1;

  struct Lookup {
    size_t index;  // Of the state.
    size_t at;     // The next slot to try.
    Word tag;
    const Word* suspect = nullptr;  // A state with the same tag, which is being fetched.
  };
  enum class Outcome { Added, Present, Waiting };

  static Word tag_of(Word hash) { return hash >> 16 << kAddressBits; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an address and its tag have to fit in one atomic word.
  static const Word* state_at(Word entry) { return reinterpret_cast<const Word*>(entry & kAddress); }
  [[nodiscard]] std::atomic_ref<Word> slot(size_t at) const { return std::atomic_ref(slots_.data()[at]); }
  void fetch_state(Word entry) const {
    __builtin_prefetch(state_at(entry));
    __builtin_prefetch(state_at(entry) + words_ - 1);
  }

  // Goes as far as it can without waiting for memory, and asks for what it needs next.
  template <class Store>
  Outcome pursue(Lookup& lookup, const Word* state, Store& store) {
    if (lookup.suspect != nullptr && std::equal(state, state + words_, std::exchange(lookup.suspect, nullptr)))
      return Outcome::Present;
    do {
      const std::atomic_ref here = slot(lookup.at);
      lookup.at = (lookup.at + 1) & last_;
      Word entry = here.load(std::memory_order_acquire);
      if (entry == 0) {
        if (here.compare_exchange_strong(entry, lookup.tag | reinterpret_cast<Word>(store.add(state))))
          return Outcome::Added;
        store.take_back();
      }
      if ((entry & ~kAddress) == lookup.tag) {
        lookup.suspect = state_at(entry);
        fetch_state(entry);
        return Outcome::Waiting;
      }
    } while (lookup.at % kCacheLineWords != 0);
    __builtin_prefetch(slots_.data() + lookup.at);
    return Outcome::Waiting;
  }

  size_t words_;
  int shift_;
  size_t last_;
  Pages slots_;
};

}  // namespace kr::search
