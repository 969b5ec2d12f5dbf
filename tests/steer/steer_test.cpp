// What each kind of advice does.
#include "runs/steer/steer.hpp"

#include <catch2/catch.hpp>

#include "base/text.hpp"
#include "check/trace/saved.hpp"
#include "language/syntax/program.hpp"
#include "report/render/render.hpp"

namespace steer_test {
namespace {

// Crates go onto shelves that hold one each. The last is wide, and fits only on the first two shelves.
constexpr const char* kShelves = R"(
symmetric Shelf[100]
type Crate = 0..49
input wide_shelves: set[Shelf]
var place: [Crate]Shelf?

controller porter {
  process carry[c: Crate](s: Shelf)
    when place[c] == none && (c < 49 || s in wide_shelves) && !exists other: Crate { place[other] == s } {
    place[c] = s
    step put_down { say "puts {c} on {s}" }
  }
}
liveness is_shelved(c: Crate) {
  eventually place[c] != none
  say "{c} stays on the floor."
}
liveness stays_shelved { eventually always place[49] != none }
invariant first_is_low { forall s: Shelf { place[0] == s implies s in wide_shelves } }
)";

constexpr const char* kLock = R"(
symmetric Worker[200]
var holder: Worker?
var awake: set[Worker]

controller worker[w: Worker] {
  watch holder_cache = holder != none && w in awake within 1s
  var working: bool
  action wake when !(w in awake) { awake.add(w) }
  process take when w in awake && !holder_cache && !working && count v: Worker { worker[v].working } < 2 {
    step lock after 500ms {
      holder = w
      working = true
      say "takes the lock"
    }
  }
}
invariant one_at_a_time { count w: Worker { worker[w].working } <= 1 }
)";

constexpr const char* kFlap = R"(
var up: bool
environment fault { action crash when up after 5s { up = false } }
controller keeper { action mend when !up after 2s within 3s { up = true } }
liveness settles { eventually always up }
liveness is_quick { !up leadsto up within 2s }
rate is_rare { keeper.mend <= 2 per 20s }
)";

class Bench {
 public:
  explicit Bench(const char* text, kr::Inputs inputs = {})
      : program_(kr::syntax::parse_program("model.kr", text)),
        inputs_(std::move(inputs)),
        world_(program_, {}, inputs_, budget_) {}

  std::optional<kr::trace::Timeline> steer(const kr::steer::Aim& aim) { return kr::steer::steer(world_, aim, budget_); }
  std::vector<kr::steer::Finding> steer(const kr::steer::Aim& aim, const std::vector<std::string>& others) {
    return kr::steer::steer(world_, aim, others, kr::steer::Effort::Full, budget_).all;
  }

 private:
  kr::syntax::Program program_;
  kr::Inputs inputs_;
  kr::Budget budget_;
  kr::evaluate::World world_;
};

// The steps that are not background.
std::string story_of(const kr::trace::Timeline& timeline) {
  std::vector<std::string> lines;
  for (const kr::trace::Step& step : timeline.steps) {
    if (!step.background)
      lines.push_back(step.id + " at " + kr::format_duration(step.time) + (step.stale.empty() ? "" : ", stale"));
  }
  return kr::join(lines, "; ");
}

kr::Inputs wide_shelves() {
  kr::Data::List shelves(100, {false});
  shelves[70] = shelves[80] = {true};
  return {{"wide_shelves", {shelves}}};
}

kr::steer::Aim stolen_shelves() {
  return {.property = "is_shelved",
          .focus = {{"Crate", {3, 4, 49}}},
          .preferred = {{"porter.carry", {{"Crate", {3, 4}}, {"Shelf", {70}}}},
                        {"porter.carry", {{"Crate", {3, 4}}, {"Shelf", {80}}}}},
          .held_back = {{"porter.carry", {{"Crate", {49}}}}}};
}

}  // namespace

TEST_CASE("steer: preferred steps take the room of one that is held back, and the run shows all that it violates") {
  Bench bench(kShelves, wide_shelves());
  const std::vector<kr::steer::Finding> findings = bench.steer(stolen_shelves(), {"stays_shelved", "first_is_low"});
  REQUIRE(findings.size() == 3);
  const kr::trace::Timeline& timeline = findings[0].timeline;
  CHECK(story_of(timeline) ==
        "porter.carry[3](shelf-71) at 0s; porter.carry[3].put_down at 0s; "
        "porter.carry[4](shelf-81) at 0s; porter.carry[4].put_down at 0s");
  CHECK(timeline.steps.size() == 98);
  CHECK(timeline.loop_start == 98);
  CHECK(timeline.outcome == "49 stays on the floor.");
  CHECK(!timeline.shortest);
  CHECK(findings[1].property == "stays_shelved");
  CHECK(findings[2].timeline.steps.size() == 1);
}

TEST_CASE("steer: background steps are saved, and each stretch of them is drawn as one line") {
  Bench bench(kShelves, wide_shelves());
  const kr::trace::Saved saved{
      .property = "is_shelved", .kind = "liveness", .timeline = bench.steer(stolen_shelves()).value()};
  const auto file = std::make_shared<const kr::SourceFile>(kr::SourceFile{"trace.json", kr::trace::to_json(saved)});
  const kr::drawing::Request request{.traces = {kr::trace::read_saved(file)}};
  const std::string drawn =
      GENERATE(kr::drawing::to_text, kr::drawing::to_markdown, kr::drawing::to_mermaid, kr::drawing::to_svg)(request);
  CHECK_THAT(drawn, Catch::Contains("94 steps that have to do"));
  CHECK_THAT(drawn, Catch::Contains("puts 3 on shelf-71") && !Catch::Contains("puts 2 on"));
}

TEST_CASE("steer: a script gets just the steps that it lacks, so its race survives") {
  const auto of = [](const char* declared, std::int64_t worker) {
    return kr::steer::Cue{declared, {{"Worker", {worker}}}};
  };
  const kr::trace::Timeline timeline = Bench(kLock)
                                           .steer({.property = "one_at_a_time",
                                                   .focus = {{"Worker", {7, 150}}},
                                                   .script = {of("worker.wake", 150), of("worker.take.lock", 7),
                                                              of("worker.gone", 7), of("worker.take.lock", 150)}})
                                           .value();
  CHECK(story_of(timeline) ==
        "worker[worker-151].wake at 0s; worker[worker-8].wake at 0s; worker[worker-8].take at 0s; "
        "worker[worker-8].take.lock at 500ms; worker[worker-151].take at 500ms, stale; worker[worker-151].take.lock at "
        "1s");
  CHECK(timeline.steps.size() == 6);
  CHECK(timeline.steps[4].stale == "its holder cache lacks step 4");
}

TEST_CASE("steer: loops, deadlines and rates are timed") {
  Bench bench(kFlap);
  const auto flapping = [&](const char* property) {
    return bench.steer({.property = property, .script = {{"keeper.mend"}, {"fault.crash"}}, .loop_start = 0}).value();
  };
  const kr::trace::Timeline loop = flapping("settles");
  CHECK(story_of(loop) == "keeper.mend at 2s; fault.crash at 7s");
  CHECK(loop.loop_start == 0);
  CHECK(loop.round_time == 7000);
  CHECK(flapping("is_quick").worst_case == 3000);
  CHECK(flapping("is_rare").worst_case == 3);
}

TEST_CASE("steer: a loop with no wait makes a rate unbounded") {
  Bench bench("var x: bool\nenvironment user { action flip { x = !x } }\nrate calm { user.flip <= 1000 per 1m }");
  const kr::trace::Timeline timeline =
      bench.steer({.property = "calm", .script = {{"user.flip"}, {"user.flip"}}}).value();
  CHECK(timeline.worst_case == kr::kUnbounded);
  CHECK(timeline.loop_start == 0);
}

TEST_CASE("steer: advice that leads to no violation gives no run") {
  Bench bench(R"(
    var x: 0..2
    environment user { action tease when x == 0 { x = 1 }; action relent when x == 1 { x = 0 } }
    controller c { strong action finish when x == 1 { x = 2 } }
    environment clock { action ring when x == 0 within 1s { x = 2 } }
    liveness ends { eventually x == 2 }
  )");
  CHECK(!bench.steer(
      {.property = "ends", .script = {{"user.tease"}, {"user.relent"}}, .held_back = {{"c.finish"}}, .loop_start = 0}));
}

}  // namespace steer_test
