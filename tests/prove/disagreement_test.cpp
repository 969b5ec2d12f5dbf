#include <catch2/catch.hpp>

#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "proof/prove/prove.hpp"

namespace proving {
namespace {

kr::core::Model counter_up_to(const std::string& bound, const kr::Variation& variation) {
  const std::string text = "scope param most: 3..4 = 3\nvar n: 0..9\ncontroller c { action grow when n < " + bound +
                           " { n += 1 } }\ninvariant small { n <= most }";
  return kr::compile::compile(kr::syntax::parse_program("counter.kr", text), {}, {}, variation);
}

TEST_CASE("prove: a run that the search ruled out is an internal error, and no verdict", "[prove]") {
  // Z3 is given a model that goes one step further than the explorer's.
  const kr::core::Family faulty = [](const kr::Variation& variation) { return counter_up_to("most + 1", variation); };
  kr::Budget budget;
  CHECK_THROWS_AS(kr::prove::prove(counter_up_to("most", {}), faulty, {.check = {.properties = {"small"}}}, budget),
                  kr::InternalError);
}

}  // namespace
}  // namespace proving
