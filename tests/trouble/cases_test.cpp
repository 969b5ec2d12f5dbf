// Everyday broken set-ups, most beside a mended twin. The benchmark times the same list.
#include "support/cases.hpp"

#include <catch2/catch.hpp>

TEST_CASE("Volumes, admission, probes, Services and hooks get their verdicts", "[trouble]") {
  support::expect_listed_verdicts("trouble/cases");
}
