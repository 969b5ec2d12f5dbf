#include <catch2/catch.hpp>

#include "support/cases.hpp"

TEST_CASE("Objects beside an operator are made, edited and deleted as the API server does it", "[operators]") {
  support::expect_listed_verdicts("operators/objects");
}
