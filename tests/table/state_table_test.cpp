#include "search/state_table.hpp"

#include <catch2/catch.hpp>
#include <numeric>
#include <random>
#include <thread>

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
