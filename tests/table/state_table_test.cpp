#include "search/state_table.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <numeric>
#include <random>
#include <thread>

#include "search/address_table.hpp"

using kr::search::AddressTable;
using kr::search::StateTable;
using kr::search::Word;

namespace {

constexpr size_t kStates = 12'000;

// Wide states share their first word with many others, so that threads meet slots that are still being written.
std::vector<Word> shuffled_states(size_t words, unsigned seed) {
  std::vector<Word> numbers(kStates);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(seed));
  std::vector<Word> states;
  for (const Word number : numbers) {
    states.insert(states.end(), words - 1, number % 3);
    states.push_back(number);
  }
  return states;
}

struct Copies {
  size_t words;
  std::deque<std::vector<Word>> states{};

  const Word* add(const Word* state) { return states.emplace_back(state, state + words).data(); }
  void take_back() { states.pop_back(); }
};

}  // namespace

TEST_CASE("Of threads that insert the same states, exactly one finds each new") {
  const size_t words = GENERATE(1, 2, 5);
  const bool same_order = GENERATE(true, false);
  StateTable table(words, words, 14);
  std::vector<std::atomic<int>> times_new(kStates);
  {
    std::vector<std::jthread> threads;
    for (unsigned thread = 0; thread < 6; ++thread) {
      threads.emplace_back([&, states = shuffled_states(words, same_order ? 0 : thread)] {
        table.insert(states.data(), kStates, [&](size_t index) { ++times_new[states[(index + 1) * words - 1]]; });
      });
    }
  }
  CHECK(std::count(times_new.begin(), times_new.end(), 1) == kStates);
}

TEST_CASE("Of threads that insert the same wide states, exactly one keeps each, and a larger table has them all") {
  constexpr size_t kWords = 5;
  const bool same_order = GENERATE(true, false);
  AddressTable table(kWords, 14);
  std::vector<std::atomic<int>> times_new(kStates);
  std::vector<Copies> copies(6, {kWords});
  {
    std::vector<std::jthread> threads;
    threads.reserve(copies.size());
    for (Copies& each : copies) {
      threads.emplace_back([&, own = &each, states = shuffled_states(kWords, same_order ? 0 : threads.size())] {
        table.insert(states.data(), kStates, *own,
                     [&](size_t index) { ++times_new[states[(index + 1) * kWords - 1]]; });
      });
    }
  }
  CHECK(std::count(times_new.begin(), times_new.end(), 1) == kStates);
  size_t kept = 0;
  for (const Copies& each : copies) kept += each.states.size();
  CHECK(kept == kStates);

  AddressTable larger(kWords, 15);
  {
    const size_t half = table.capacity() / 2;
    const std::jthread first([&] { table.move_into(larger, 0, half); });
    const std::jthread second([&] { table.move_into(larger, half, half); });
  }
  Copies again{kWords};
  larger.insert(shuffled_states(kWords, 1).data(), kStates, again, [](size_t) {});
  CHECK(again.states.empty());
}

TEST_CASE("States that differ only after the key are all found by that key") {
  StateTable table(2, 1, 8);
  const std::vector<Word> states{0, 10, 0, 11, 7, 12, 0, 13};
  table.insert(states.data(), 4, [](size_t) {});
  std::vector<Word> found;
  CHECK_FALSE(table.any_with_key(states.data(), [&](const Word* rest) {
    found.push_back(*rest);
    return false;
  }));
  CHECK(found == std::vector<Word>{10, 11, 13});
}
