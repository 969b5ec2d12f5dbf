// What a world answers at sizes that the compiler refuses.
#include "language/evaluate/world.hpp"

#include <catch2/catch.hpp>

#include "language/compile/compile.hpp"
#include "language/evaluate/stepper.hpp"
#include "language/syntax/program.hpp"

namespace evaluate_test {
namespace {

using kr::core::Int;

constexpr const char* kRacks = R"(
param racks = 1000
param delay: 0s..1m = 5s
symmetric Rack[racks]
symmetric Box[racks * 10]
input weights: [Box]int
var place: [Box]Rack?
var broken: 0..1 = 1 / (racks - racks)

func heaviest(): int {
  var most = 0
  for b: Box { most = max(most, weights[b]) }
  return most
}
func heavier_than(weight: int): set[Box] { return [b: Box] { weights[b] > weight } }
func load(r: Rack): int { return sum b: Box { if place[b] == r { weights[b] } else { 0 } } }
func share(of: int): int { return 100 / of }
)";

constexpr const char* kMovers = R"(
symmetric Rack[1000]
symmetric Box[10000]
var place: [Box]Rack?
environment mover { action put(b: Box, r: Rack) when place[b] == none { place[b] = r } }
controller keeper[r: Rack] {
  watch seen = [b: Box] { place[b] == r }
  action dust(b: Box) when seen[b] && place[b] == r {}
}
)";

std::string code_of(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const kr::InputError& error) {
    return error.diagnostic().code + ": " + error.diagnostic().message;
  }
  return {};
}

}  // namespace

TEST_CASE("evaluate: functions are called at any size, and need only the state that they read") {
  const kr::syntax::Program program = kr::syntax::parse_program("racks.kr", kRacks);
  const kr::Inputs inputs{{"weights", {kr::Data::List{{Int{3}}, {Int{9}}, {Int{4}}}}}};
  kr::Budget budget;
  kr::evaluate::World world(program, {{"delay", {"10s"}}}, inputs, budget);
  CHECK(world.function("heaviest").scalar() == 9);
  CHECK(world.function("delay").scalar() == 10000);
  CHECK(world.function("load").scalar({999}) == 0);
  const kr::evaluate::World::Function heavier = world.function("heavier_than");
  CHECK(world.format(heavier.result(), heavier({3})) == "{box-2, box-3}");
  CHECK(world.type("Box").count() == 10000);
  CHECK(code_of([&] { world.function("share")({0}); }) == "model-error: division by zero");
  CHECK(code_of([&] { world.function("broken"); }) == "bad-constant: division by zero");
}

TEST_CASE("evaluate: a world refuses the settings that the compiler does") {
  const kr::syntax::Program program = kr::syntax::parse_program("racks.kr", "param delay: 0s..1m = 5s");
  const kr::Settings settings{
      GENERATE(kr::Settings::value_type{"delay", {"2m"}}, kr::Settings::value_type{"delay", {"5"}},
               kr::Settings::value_type{"delay", {"5s +"}}, kr::Settings::value_type{"dealy", {"5s"}})};
  const kr::Inputs inputs;
  kr::Budget budget;
  const std::string refusal = code_of([&] { const kr::evaluate::World world(program, settings, inputs, budget); });
  CHECK(!refusal.empty());
  CHECK(refusal == code_of([&] { kr::compile::compile(program, settings); }));
}

TEST_CASE("evaluate: the work of a step follows what it changes") {
  const kr::syntax::Program program = kr::syntax::parse_program("movers.kr", kMovers);
  const kr::Inputs inputs;
  kr::Budget budget;
  kr::evaluate::World world(program, {}, inputs, budget);
  kr::evaluate::Stepper& stepper = world.stepper();
  const auto keepers = [&] {
    std::vector<std::string> ids;
    for (const int family : {1, 2}) {
      stepper.each_enabled(family, [&](kr::evaluate::Instance instance, std::span<const Int>) {
        ids.push_back(stepper.label(instance).id);
        return true;
      });
    }
    return ids;
  };
  CHECK(keepers().empty());
  CHECK(stepper.work() < 200'000);

  const std::uint64_t before = stepper.work();
  stepper.take(stepper.instance(0, std::vector<Int>{7000, 500}).value());
  CHECK(keepers() == std::vector<std::string>{"keeper[rack-501].seen"});
  stepper.take({1, 500});
  CHECK(keepers() == std::vector<std::string>{"keeper[rack-501].dust(box-7001)"});
  CHECK(stepper.work() - before < 30'000);
  stepper.undo();
  stepper.undo();
  CHECK(keepers().empty());
}

}  // namespace evaluate_test
