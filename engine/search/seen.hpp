// The table of seen states, with what it takes to keep it from filling.
#pragma once

#include <variant>

#include "base/budget.hpp"
#include "search/address_table.hpp"
#include "search/arena.hpp"
#include "search/crew.hpp"

namespace kr::search {

class Seen {  // NOLINT(clang-analyzer-optin.performance.Padding): the shared counter gets a cache line to itself.
 public:
  Seen(size_t words, size_t key_words, Crew& crew, Budget& budget);

  [[nodiscard]] size_t capacity() const;
  // Only if states have words after their key.
  [[nodiscard]] const StateTable& by_key() const { return std::get<StateTable>(table_); }

  // For any thread that has claimed room for them all. Adds the new states to `arena`, and makes `fresh` their indices,
  // in the same order. Without an arena, the states are in one already.
  void insert(Block states, Arena* arena, std::vector<std::uint32_t>& fresh);

  // For any thread. `room` is the slots that the caller may fill: it becomes at least `wanted`, unless the table has
  // to grow first.
  bool claim(size_t& room, size_t wanted) { return room >= wanted || claim_more(room, wanted); }
  // While no thread inserts. What was claimed stays so.
  void grow(size_t wanted = 0);

 private:
  using Table = std::variant<StateTable, AddressTable>;

  [[nodiscard]] bool keeps_addresses() const;
  [[nodiscard]] Table make_table(int log2_slots) const;
  bool claim_more(size_t& room, size_t wanted);

  size_t words_;
  size_t key_words_;
  Crew& crew_;
  Budget& budget_;
  Table table_;
  alignas(128) std::atomic<size_t> claimed_ = 0;
};

}  // namespace kr::search
