#include <catch2/catch.hpp>

#include "support/cases.hpp"

TEST_CASE("A reconciler is checked as controller-runtime would run it", "[operators]") {
  support::expect_listed_verdicts("operators/reconcilers");
}
