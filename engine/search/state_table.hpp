// The set of seen states where they are narrow or have zones: whole states, stored in place with linear probing, for
// any number of threads at once.
//
// A slot's first word is 0 while it is empty. One compare-and-swap takes it. A state of several words is marked busy
// until the rest is written, and only a thread that looks for a state with the same first word waits for that.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>

#include "search/interleave.hpp"
#include "search/pages.hpp"

namespace kr::search {

inline Word mix(Word value) {
  value *= 0x9E3779B97F4A7C15;
  return (value ^ value >> 32) * 0xD6E8FEB86659FD93;
}

// Its top bits are the good ones.
inline Word hash_words(const Word* words, size_t count) {
  Word hash = mix(words[0]);
  for (size_t i = 1; i < count; ++i) hash = mix(std::rotl(hash, 32) ^ words[i]);
  return hash;
}

class StateTable {
 public:
  // Only the first `key_words` are hashed, so states that differ in the rest alone are neighbours.
  StateTable(size_t words, size_t key_words, int log2_slots)
      : words_(words),
        key_words_(key_words),
        shift_(64 - log2_slots),
        last_((size_t{1} << log2_slots) - 1),
        slots_((last_ + 1) * words) {}

  [[nodiscard]] size_t capacity() const { return last_ + 1; }

  // Calls `on_new` with the index of each state that was not there before. The caller keeps the table from filling.
  template <class OnNew>
  void insert(const Word* states, size_t count, OnNew on_new) {
    core::with_width(words_, [&]<size_t kWidth> { insert<kWidth>(states, count, on_new); });
  }

  // Empties some slots into another table, and gives their memory back. Nothing else may use this table any more.
  void move_into(StateTable& other, size_t first, size_t count) {
    constexpr size_t kSlotsAtOnce = 1024;
    const size_t words = words_;
    for (size_t begin = first; begin < first + count; begin += kSlotsAtOnce) {
      Word* const states = slots_.data() + begin * words;
      size_t found = 0;
      for (size_t slot = 0; slot < std::min(kSlotsAtOnce, first + count - begin); ++slot) {
        const Word head = states[slot * words];
        for (size_t w = 1; w < words; ++w) states[found * words + w] = states[slot * words + w];
        states[found * words] = head & ~kTaken;
        found += head != 0 ? 1 : 0;
      }
      other.insert(states, found, [](size_t) {});
    }
    slots_.release(first * words, count * words);
  }

  // Whether `test` accepts the words after the key in some state with this key. Not while any thread inserts.
  template <class Test>
  [[nodiscard]] bool any_with_key(const Word* state, Test test) const {
    for (size_t at = hash_words(state, key_words_) >> shift_;; at = (at + 1) & last_) {
      const Word* slot = slots_.data() + at * words_;
      if (slot[0] == 0) return false;
      if (slot[0] == (state[0] | kTaken) && std::equal(state + 1, state + key_words_, slot + 1) &&
          test(slot + key_words_))
        return true;
    }
  }

 private:
  static constexpr Word kTaken = Word{1} << 63;
  static constexpr Word kBusy = Word{1} << 62;

  struct Lookup {
    size_t index;  // Of the state.
    size_t at;     // The next slot to try.
  };

  // The width is a constant if it is not 0.
  template <size_t kWidth, class OnNew>
  void insert(const Word* states, size_t count, OnNew& on_new) {
    const size_t words = kWidth != 0 ? kWidth : words_;
    const size_t key_words = kWidth == 1 ? 1 : key_words_;
    const int shift = shift_;
    const size_t last = last_;
    Word* const slots = slots_.data();
    // A wide slot is fetched with the first word of the next.
    const auto last_fetched = [&](size_t at) {
      return (at * words + (words == 1 ? 0 : words)) | (kCacheLineWords - 1);
    };
    const auto fetch = [&](size_t at) {
      for (size_t word = at * words; word <= last_fetched(at); word += kCacheLineWords)
        __builtin_prefetch(slots + word);
    };

    const auto start = [&](size_t index) {
      const size_t at = hash_words(states + index * words, key_words) >> shift;
      fetch(at);
      return Lookup{index, at};
    };
    interleave(count, start, [&](Lookup& lookup) {
      auto& [index, at] = lookup;
      const size_t end = last_fetched(at);
      Outcome outcome = Outcome::Other;
      while (at * words <= end &&
             (outcome = try_slot(slots + at * words, states + index * words, words)) == Outcome::Other)
        at = (at + 1) & last;
      if (outcome == Outcome::Other) fetch(at);
      if (outcome == Outcome::Added) on_new(index);
      return outcome != Outcome::Other;
    });
  }

  enum class Outcome { Added, Present, Other };

  static Outcome try_slot(Word* slot, const Word* state, size_t words) {
    const std::atomic_ref head(slot[0]);
    const Word ready = state[0] | kTaken;
    Word seen = head.load(std::memory_order_acquire);
    if (seen == 0 &&
        head.compare_exchange_strong(seen, words == 1 ? ready : ready | kBusy, std::memory_order_acquire)) {
      if (words == 1) return Outcome::Added;
      std::copy(state + 1, state + words, slot + 1);
      head.store(ready, std::memory_order_release);
      return Outcome::Added;
    }
    while (words > 1 && seen == (ready | kBusy)) seen = head.load(std::memory_order_acquire);
    if (seen != ready) return Outcome::Other;
    for (size_t i = 1; i < words; ++i) {
      if (slot[i] != state[i]) return Outcome::Other;
    }
    return Outcome::Present;
  }

  size_t words_;
  size_t key_words_;
  int shift_;
  size_t last_;
  Pages slots_;
};

}  // namespace kr::search
