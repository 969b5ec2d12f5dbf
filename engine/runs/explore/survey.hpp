// The values of expressions in a state. They are compiled with the model, so they mean just what they would in it.
#pragma once

#include "runs/explore/names.hpp"

namespace kr::explore {

using Rows = std::vector<std::vector<std::string>>;

struct Query {
  std::string parameters;  // "p: Pod", or nothing.
  std::string where;
  std::vector<std::string> values;
};

class Survey {
 public:
  // Throws InputError. With `as_library`, no name of the user's hides one of the library's.
  Survey(const Design& design, const std::vector<Query>& queries, bool as_library, const Words& constants = {});

  // A row for each choice of the query's parameters that its `where` lets through. A value that fails is "?".
  [[nodiscard]] Rows rows(size_t query, const core::State& state, const core::State& before) const;

  // The last value of each row, which must be an origin.
  [[nodiscard]] std::vector<Origin> origins(size_t query, const core::State& state) const;

 private:
  core::Model model_;
  size_t first_;  // Of the properties that stand for the queries.
};

// One value, unless a name stands for several objects. Throws InputError, also where it has none in this state.
std::vector<std::string> evaluate(const Design& design, const Names& names, std::string_view expression,
                                  const core::State& state, const core::State& before);

}  // namespace kr::explore
