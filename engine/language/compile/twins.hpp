// Works out which members of a symmetric type are interchangeable.
//
// The language can tell members apart only through a table: an input, or an array written out element by element. Two
// members are twins if swapping them leaves every table as it was. Strings that are only shown, such as names, do not
// count: a string matters once some comparison can find it equal to another.
#pragma once

#include <set>
#include <vector>

#include "language/compile/value.hpp"

namespace kr::compile {

class Twins {
 public:
  void add_table(const Value& table) { tables_.push_back(table); }
  // The strings or origins with these numbers affect what the model does.
  void mark_significant(Kind kind, Range numbers) { significant_.emplace(kind, numbers.lo, numbers.hi); }

  // Sets each symmetric type's `twin`.
  void resolve(core::Model& model, Types& types);

 private:
  void blank_insignificant(const core::Pool& pool, Types& types);

  std::vector<Value> tables_;
  std::set<std::tuple<Kind, Int, Int>> significant_;
};

}  // namespace kr::compile
