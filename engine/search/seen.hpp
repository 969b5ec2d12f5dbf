// The table of seen states, with what it takes to keep it from filling.
#pragma once

#include "base/budget.hpp"
#include "search/crew.hpp"
#include "search/state_table.hpp"

namespace kr::search {

class Seen {  // NOLINT(clang-analyzer-optin.performance.Padding): the shared counter gets a cache line to itself.
 public:
  Seen(size_t words, size_t key_words, Crew& crew, Budget& budget);

  StateTable& table() { return table_; }

  // For any thread. `room` is the slots that the caller may fill: it becomes at least `wanted`, unless the table has
  // to grow first.
  bool claim(size_t& room, size_t wanted) { return room >= wanted || claim_more(room, wanted); }
  // While no thread inserts. What was claimed stays so.
  void grow(size_t wanted = 0);

 private:
  bool claim_more(size_t& room, size_t wanted);

  size_t words_;
  size_t key_words_;
  Crew& crew_;
  Budget& budget_;
  StateTable table_;
  alignas(128) std::atomic<size_t> claimed_ = 0;
};

}  // namespace kr::search
