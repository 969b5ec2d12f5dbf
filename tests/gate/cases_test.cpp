// Everyday changes and bundles, harmful and harmless.
#include "support/cases.hpp"

#include <catch2/catch.hpp>

TEST_CASE("The gate passes what is harmless and fails what is not", "[gate]") {
  support::expect_listed_verdicts("gate/cases");
}
