// Rows that one thread has met lately. Independent steps commute, so most successors were also the successors of a
// state nearby in the level, and to catch them in the processor's cache saves a trip to the table in main memory.
#pragma once

#include <vector>

#include "search/arena.hpp"

namespace kr::search {

class Recent {
 public:
  explicit Recent(size_t words) : words_(words) {}

  // The rows, less some that an earlier call returned. Valid until the next call. A row begins with a packed state.
  Block sift(const Word* rows, size_t count);

 private:
  template <size_t kWidth>
  size_t sift(const Word* rows, size_t count);

  size_t words_;
  int shift_ = 0;
  std::vector<Word> cache_;
  std::vector<Word> kept_;
};

}  // namespace kr::search
