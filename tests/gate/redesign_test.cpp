#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>

#include "gate/designs.hpp"

namespace {

using namespace support;
using namespace designs;

const std::string kLock = R"(
param most = 1
symmetric Worker[2]
var held: bool
func is_few(count_now: int): bool { return count_now <= most }
controller worker[w: Worker] {
  var on: bool
  action take when !on && !held { on = true; held = true }
  action release when on { on = false; held = false }
}
invariant exclusive { is_few(count w: Worker { worker[w].on }) }
)";

// Two can be inside unless the first always leaves before the second may enter.
const std::string kTurns = R"(
var first_is_in: bool = true
var second_is_in: bool
controller first { action leave when first_is_in within 9s { first_is_in = false } }
controller second { action enter when !second_is_in after 5s { second_is_in = true } }
invariant alone { !(first_is_in && second_is_in) }
)";

Json diff_of_models(const std::string& before, const std::string& after, int status) {
  Folder folder;
  return report_of({"diff", folder.write("old.kr", before), folder.write("new.kr", after)}, status);
}

}  // namespace

TEST_CASE("A looser property does not hide a new violation", "[gate]") {
  const std::string broken = replaced(kLock, " && !held", "");
  const std::string raised = replaced(broken, "most = 1", "most = 2");
  const std::string loosened = GENERATE_COPY(as<std::string>(), raised, replaced(broken, "<= most", "<= most + 1"),
                                             replaced(broken, "{ is_few(", "{ is_few(-1 + "),
                                             replaced(raised, "when !on", "when !on && most > 0"));
  CHECK(changes_in(diff_of_models(kLock, loosened, 1)) == Words{"hidden exclusive"});
}

TEST_CASE("A property that asks less is a regression, but not one that is only reworded", "[gate]") {
  CHECK(changes_in(diff_of_models(kLock, replaced(kLock, "most = 1", "most = 2"), 1)) == Words{"weakened exclusive"});
  CHECK(changes_in(diff_of_models(kLock, replaced(kLock, "<= most", "< most + 1"), 0)).empty());
  CHECK(changes_in(diff_of_models(kLock, boost::replace_all_copy(kLock, "is_few", "is_small"), 0)).empty());
}

TEST_CASE("A tighter time bound does not hide a new violation", "[gate]") {
  const std::string safe = replaced(kTurns, "after 5s", "after 10s");
  CHECK(changes_in(diff_of_models(safe, replaced(kTurns, "within 9s", "within 2s"), 1)) == Words{"hidden alone"});
  CHECK(changes_in(diff_of_models(safe, replaced(safe, "within 9s", "within 2s"), 0)).empty());
}
