// Refuses a loop over a symmetric type whose result could depend on the order of its rounds.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "language/compile/value.hpp"

namespace kr::compile {

// Two accesses to one cell commute if they are alike, unless they are plain writes.
struct Access {
  enum class Kind { Read, Write, SameConstant, SameStatement, Increase, Decrease, Add, Min, Max };
  Kind kind{};
  Expr constant = 0;
  const void* statement = nullptr;
  std::vector<std::pair<size_t, int>> operands{};  // The cells that the statement reads.

  bool operator==(const Access&) const = default;
};

class LoopOrder {
 public:
  // Storage born after `born` belongs to one round.
  LoopOrder(Span span, size_t born) : span_(std::move(span)), born_(born) {}

  void next_round() { ++round_; }
  [[nodiscard]] bool shares(const Storage& storage) const { return storage.born <= born_; }
  void note(const Storage& storage, int cell, const Access& access);

 private:
  struct Use {
    Access access;
    int first_round;
  };

  Span span_;
  size_t born_;
  int round_ = 0;
  std::map<std::pair<size_t, int>, std::vector<Use>> uses_;
};

}  // namespace kr::compile
