// Z3's second opinion is only worth having if it can say no. These tests hand it what a faulty search would.
#include "check/certify.hpp"

#include <catch2/catch.hpp>

#include "check/certify_temporal.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"

namespace kr::check {
namespace {

using Names = std::vector<std::string>;
using Times = std::vector<Millis>;

constexpr const char* kCounter = R"(
var n: 0..5
var open: bool

controller c {
  action unlock when !open { open = true }
  action grow when open && n < 3 { n += 1 }
  action reset when n == 3 { n = 0 }
}

invariant below_two { n < 2 }
invariant below_three { n >= 0 && (open || n == 0) && n != 3 }
invariant below_four { (open || n == 0) && n < 4 }
invariant never_falls { n >= old(n) }
invariant falls_only_when_open { n >= old(n) || open }
reachable two { n == 2 }
)";

constexpr const char* kRelay = R"(
var sent: bool
var received: bool
var rung: bool

controller c {
  action send when !sent after 2s { sent = true }
  action receive when sent && !received after 500ms within 1s { received = true }
  action ring when !rung after 10s { rung = true }
}
)";

class Bench {
 public:
  explicit Bench(const char* text)
      : model(compile::compile(syntax::parse_program("bench.kr", text))), solver(model, budget) {}

  [[nodiscard]] int action(const std::string& name) const {
    const auto found = std::ranges::find(model.actions, name, &core::Action::name);
    REQUIRE(found != model.actions.end());
    return static_cast<int>(found - model.actions.begin());
  }

  [[nodiscard]] const core::Property& property(const std::string& name) const {
    const auto found = std::ranges::find(model.properties, name, &core::Property::name);
    REQUIRE(found != model.properties.end());
    return *found;
  }

  [[nodiscard]] core::Run run(const Names& names) const {
    core::Run result;
    for (const std::string& name : names) result.actions.push_back(action(name));
    REQUIRE(core::replay(model, result));
    return result;
  }

  void claim_decided(const std::string& name, const core::Run& by) {
    certify_run(solver, model, property(name), 0, by);
  }

  // Explores every state with no goal to look for, like a search that overlooks each violation.
  void claim_holds(const std::string& name) {
    const search::Problem problem(model, {});
    const search::Options options{.threads = 2, .backend = search::Backend::Interpreter};
    search::Backends backends(problem, options.backend, budget);
    search::Space space(problem, backends, {std::vector<bool>(model.actions.size())}, options, budget);
    while (space.advance()) {
    }
    certify_holds(solver, model, property(name), space);
  }

  smt::Schedule schedule(const Names& names) {
    const std::vector<int> clocked{action("send"), action("receive"), action("ring")};
    return solver.schedule(run(names), clocked, clocked);
  }

  core::Model model;
  Budget budget;
  smt::Solver solver;
};

TEST_CASE("Z3 rejects a doctored trace", "[smt]") {
  Bench bench(kCounter);
  core::Run run = bench.run({"unlock", "grow", "grow"});
  REQUIRE_NOTHROW(bench.claim_decided("below_two", run));

  SECTION("a state in the middle is altered") { run.states[2] = run.states[1]; }
  SECTION("a step is credited to another action") { run.actions[1] = bench.action("unlock"); }
  SECTION("a step is left out") {
    run.actions.pop_back();
    run.states.erase(run.states.begin() + 2);
  }
  SECTION("it does not start in an initial state") {
    run.actions.erase(run.actions.begin());
    run.states.erase(run.states.begin());
  }
  SECTION("each effect is right, but a guard is false") {
    run.actions = {bench.action("grow"), bench.action("grow")};
    run.states.resize(1);
    for (const int action : run.actions)
      run.states.push_back(bench.model.successor(run.states.back(), bench.model.actions[action]));
  }
  CHECK_FALSE(bench.solver.follows(run));
  CHECK_THROWS_AS(bench.claim_decided("below_two", run), InternalError);
}

TEST_CASE("Z3 rejects a real trace that does not decide the property", "[smt]") {
  Bench bench(kCounter);
  const core::Run too_short = bench.run({"unlock", "grow"});
  CHECK_FALSE(bench.solver.true_at_end(bench.property("two").cases.at(0).condition, too_short));
  CHECK_THROWS_AS(bench.claim_decided("two", too_short), InternalError);
  CHECK_THROWS_AS(bench.claim_decided("below_two", too_short), InternalError);
  CHECK_THROWS_AS(bench.claim_decided("never_falls", too_short), InternalError);
  CHECK_NOTHROW(bench.claim_decided("two", bench.run({"unlock", "grow", "grow"})));
  CHECK_NOTHROW(bench.claim_decided("never_falls", bench.run({"unlock", "grow", "grow", "grow", "reset"})));
}

TEST_CASE("Z3 rejects a false claim that an invariant holds", "[smt]") {
  Bench bench(kCounter);
  CHECK_THROWS_WITH(bench.claim_holds("below_three"), Catch::Contains("Z3 finds below_three false"));
  CHECK_THROWS_WITH(bench.claim_holds("never_falls"), Catch::Contains("Z3 finds never_falls false"));
}

TEST_CASE("Z3 accepts an invariant that is true only of the reachable states", "[smt]") {
  Bench bench(kCounter);
  CHECK_NOTHROW(bench.claim_holds("below_four"));
  const core::Expr of_steps = bench.property("falls_only_when_open").cases.at(0).condition;
  CHECK(bench.solver.preserves(bench.model.actions[bench.action("grow")], of_steps));
  CHECK_FALSE(bench.solver.preserves(bench.model.actions[bench.action("reset")], of_steps));
  CHECK_NOTHROW(bench.claim_holds("falls_only_when_open"));
}

TEST_CASE("Z3 gives each step its earliest time", "[smt]") {
  Bench bench(kRelay);
  CHECK(bench.schedule({"send", "receive", "ring"}).times == Times{2000, 2500, 10'000});
  CHECK(bench.schedule({"ring", "send", "receive"}).times == Times{10'000, 10'000, 10'500});
  // The message must still be in flight at 10s, so it cannot have been sent before 9s.
  CHECK(bench.schedule({"send", "ring", "receive"}).times == Times{9000, 10'000, 10'000});
  CHECK(bench.schedule({"send", "ring"}).times == Times{9000, 10'000});
}

TEST_CASE("Z3 names just the clocks that rule a run out", "[smt]") {
  Bench bench(R"(
var sent: bool
var received: bool
var rung: bool

controller c {
  action send when !sent after 2s { sent = true }
  action receive when sent && !received within 1s { received = true }
  action ring when sent && !rung after 10s { rung = true }
})");
  CHECK(bench.schedule({"send", "receive", "ring"}).fits());
  CHECK_THAT(bench.schedule({"send", "ring"}).conflict,
             Catch::UnorderedEquals(std::vector{bench.action("receive"), bench.action("ring")}));
}

TEST_CASE("a doctored loop is rejected", "[smt]") {
  Bench bench(R"(
var side: bool
var pushed: bool
var caught: bool
var rung: bool
controller c {
  action swing { side = !side }
  action push when !pushed { pushed = true }
  strong action catch when side && !caught { caught = true }
}
environment e { action ring when !rung within 1s { rung = true } }
liveness stops { eventually always side }
liveness swings { always eventually side }
)");
  const search::Problem problem(bench.model, {});
  const auto certify = [&](const char* name, const Names& stem, const Names& loop) {
    core::Run run{.loop_start = stem.size()};
    for (const Names* part : {&stem, &loop}) {
      for (const std::string& step : *part) run.actions.push_back(bench.action(step));
    }
    REQUIRE(replay(bench.model, run));
    const core::Property& property = bench.property(name);
    certify_temporal(bench.solver, bench.model, problem, property, property.cases[0], run, {});
  };
  const Names all{"push", "ring", "swing", "catch"};
  const Names round{"swing", "swing"};
  CHECK_NOTHROW(certify("stops", all, round));
  CHECK_THROWS_WITH(certify("swings", all, round), Catch::Contains("what is awaited comes"));
  CHECK_THROWS_WITH(certify("stops", all, {"swing"}), Catch::Contains("does not close"));
  CHECK_THROWS_WITH(certify("stops", all, {}), Catch::Contains("not weakly fair"));
  CHECK_THROWS_WITH(certify("stops", {"ring", "swing", "catch"}, round), Catch::Contains("not weakly fair"));
  CHECK_THROWS_WITH(certify("stops", {"push", "ring"}, round), Catch::Contains("not strongly fair"));
  CHECK_THROWS_WITH(certify("stops", {"push", "swing", "catch"}, round), Catch::Contains("time cannot pass"));
}

}  // namespace
}  // namespace kr::check
