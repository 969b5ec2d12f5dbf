// How to find the few values of a variable for which a condition may be true, without trying them all. A plan may
// offer too many, since the condition is still tested, and leaves out only those for which it is false or fails.
#pragma once

#include "language/evaluate/term.hpp"

namespace kr::evaluate {

// The values of a term's only variable, by what the term comes to for each. It is kept up to date once it is built.
struct Index {
  Node variable;
  Node term;
  bool built = false;
  std::unordered_map<Int, Bucket> buckets{};
  std::vector<Reader> readers{};  // These two are for each value of the variable, if the term reads the state.
  std::vector<Int> values{};
  std::function<void(Int)> on_lapse{};
};

// The values of a variable that pass a static test, by the number of the values of its other variables.
struct Filter {
  Nodes others;
  std::unordered_map<Int, std::optional<Bucket>> passed{};  // Nothing if most do.
};

struct Plan {
  enum class Kind {
    All,
    Test,    // All if the term is true, and else none.
    One,     // The term's value.
    Lookup,  // The bucket for the term's value.
    Line,    // Where the term, which is a load, is not at its first value.
    Filter,
    Meet,  // Whichever part offers the fewest.
    Join,
  };
  Kind kind = Kind::All;
  Node term = nullptr;
  Index* index = nullptr;
  Filter* filter = nullptr;
  size_t axis = 0;
  std::vector<Plan> parts{};
  int effort = 0;  // From kLaborious up, it is not worth following once there are only a few values left.
};
constexpr int kLaborious = 4;

class Planner {
 public:
  explicit Planner(Terms& terms) : terms_(terms) {}

  // For one variable of the search, when those before it are bound.
  const Plan* plan(const Search& search, size_t level);

 private:
  struct Target {
    Node variable;
    Nodes unbound;  // It, and those after it.

    [[nodiscard]] bool is_known(Node term) const;
    [[nodiscard]] bool alone_decides(Node term) const;
  };

  Plan where(Node term, bool truth, const Target& target);
  Plan by_form(Node term, bool truth, const Target& target);
  Plan conjunction(Node term, bool truth, const Target& target);
  Plan equality(Node a, Node b, const Target& target);
  Plan difference(Node a, Node b, const Target& target);
  Plan lookup(Node term, Node key, const Target& target);
  Plan filter(Node term, const Target& target);
  static Plan line(Node load, const Target& target);

  Terms& terms_;
  std::deque<Plan> plans_;
  std::deque<Filter> filters_;
  std::map<std::pair<Int, Int>, Node> standard_variables_;
  std::map<std::pair<Node, Node>, Index> indexes_;
};

}  // namespace kr::evaluate
