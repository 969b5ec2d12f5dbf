// The reference models' known answers. The counts for scale_down.kr come from a hand-written search, and Rumur and SPIN
// agree with them; the boundary for taint_delay.kr comes from a separate search over whole seconds.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support {
namespace {

constexpr const char* kScaleDown = SOURCE_ROOT "/tests/models/scale_down.kr";
constexpr const char* kTaintDelay = SOURCE_ROOT "/tests/models/taint_delay.kr";
constexpr const char* kSafety = "no_pod_on_deleted_node";

struct Engine {
  std::string backend;
  int threads;

  [[nodiscard]] Json check(const char* model, const std::string& flags, int status) const {
    return report_of(Words{"check", model, "--backend", backend, "--threads", std::to_string(threads)} + split(flags),
                     status);
  }
};

// The calling test runs once for each.
Engine each_engine() {
  const char* backend = GENERATE("interpreter", "native");
  const int threads = GENERATE(1, 2, 7);
  return {backend, threads};
}

struct Size {
  int nodes;
  int pods;
  int depth;
  std::uint64_t states;
  std::uint64_t transitions;
  std::uint64_t classes;
  std::uint64_t class_transitions;
};

constexpr Size k1x1{1, 1, 19, 187, 466, 187, 466};
constexpr Size k2x2{2, 2, 32, 49'711, 259'095, 13'545, 70'576};
constexpr Size k2x3{2, 3, 38, 635'013, 4'177'495, 66'239, 435'156};
constexpr Size k3x2{3, 2, 40, 1'247'519, 8'269'470, 116'051, 769'032};
constexpr Size k3x3{3, 3, 46, 21'954'191, 176'344'174, 740'563, 5'944'862};

void expect_counts(const Engine& engine, const Size& size, bool symmetry) {
  const std::string flags = fmt::format("--set nodes={} --set pods={} --reduce off --symmetry {}", size.nodes,
                                        size.pods, symmetry ? "on" : "off");
  CAPTURE(flags, engine.backend, engine.threads);
  const Json report = engine.check(kScaleDown, flags, 0);
  const Json& stats = report.at("stats");
  CHECK(stats.at("states") == (symmetry ? size.classes : size.states));
  CHECK(stats.at("transitions") == (symmetry ? size.class_transitions : size.transitions));
  CHECK(stats.at("depth") == size.depth);
  CHECK(stats.at("backend") == engine.backend);
  CHECK(stats.at("threads") == engine.threads);
  for (const char* name : {kSafety, "restart_count_monotonic"}) {
    CHECK(property_in(report, name).at("verdict") == "holds");
    CHECK(property_in(report, name).at("certified") == true);
  }
}

TEST_CASE("scale_down.kr has the known counts up to 2 x 2", "[reference]") {
  const Engine engine = each_engine();
  for (const Size& size : {k1x1, k2x2}) {
    for (const bool symmetry : {false, true}) expect_counts(engine, size, symmetry);
  }
}

TEST_CASE("Slow: scale_down.kr has the known counts for 2 x 3 and 3 x 2", "[reference]") {
  const Engine engine = each_engine();
  for (const Size& size : {k2x3, k3x2}) {
    for (const bool symmetry : {false, true}) expect_counts(engine, size, symmetry);
  }
}

TEST_CASE("Slow: scale_down.kr has the known classes for 3 x 3", "[reference]") {
  expect_counts(GENERATE(Engine{"native", 7}, Engine{"interpreter", 2}), k3x3, true);
}

TEST_CASE("Slow: scale_down.kr has the known states for 3 x 3", "[reference]") {
  expect_counts(GENERATE(Engine{"native", 2}, Engine{"interpreter", 7}), k3x3, false);
}

TEST_CASE("scale_down.kr races without the barrier, by the same trace on every engine", "[reference]") {
  const auto [fix, length] = GENERATE(table<std::string, size_t>({{"None", 6}, {"Recheck", 7}}));
  const std::string flags = fmt::format("--set fix={} {}", fix, GENERATE("--symmetry off --reduce off", ""));
  CAPTURE(flags);
  const Json first = steps_of(property_in(Engine{"interpreter", 1}.check(kScaleDown, flags, 1), kSafety));
  CHECK(first.size() == length);
  for (const char* backend : {"interpreter", "native"}) {
    for (const int threads : {1, 2, 7}) {
      CAPTURE(backend, threads);
      CHECK(steps_of(property_in(Engine{backend, threads}.check(kScaleDown, flags, 1), kSafety)) == first);
    }
  }
}

TEST_CASE("taint_delay.kr has the known verdicts and trace lengths", "[reference]") {
  const Engine engine = each_engine();
  CAPTURE(engine.backend, engine.threads);
  for (const char* flags : {"", "--set delay=4001ms"}) {
    const Json report = engine.check(kTaintDelay, flags, 0);
    CHECK(property_in(report, kSafety).at("vacuous") == false);
    CHECK(property_in(report, "can_scale_down").at("verdict") == "holds");
  }
  const auto length = [&](const char* flags) {
    return steps_of(property_in(engine.check(kTaintDelay, flags, 1), kSafety)).size();
  };
  CHECK(length("--set delay=4s") == 7);
  CHECK(length("--set delay=1s") == 6);
  CHECK(length("--set scheduler_lag=unbounded") == 6);
}

void expect_boundary(const Engine& engine, int scheduler_ms, int bind_ms, int autoscaler_ms) {
  for (const int margin : {0, 1}) {
    const std::string flags =
        fmt::format("--set scheduler_lag={}ms --set bind_latency={}ms --set autoscaler_lag={}ms --set delay={}ms",
                    scheduler_ms, bind_ms, autoscaler_ms, scheduler_ms + bind_ms + autoscaler_ms + margin);
    CAPTURE(flags, engine.backend, engine.threads);
    const Json report = engine.check(kTaintDelay, flags, margin > 0 ? 0 : 1);
    CHECK(property_in(report, kSafety).at("verdict") == (margin > 0 ? "holds" : "violated"));
  }
}

TEST_CASE("taint_delay.kr has the same boundary on every engine", "[reference]") {
  const Engine engine = each_engine();
  expect_boundary(engine, 0, 0, 0);
  expect_boundary(engine, 3000, 0, 2000);
  expect_boundary(engine, 250, 7, 3'600'000);
}

TEST_CASE("Slow: taint_delay.kr is safe exactly when the delay exceeds the sum of the lags", "[reference]") {
  const int scheduler = GENERATE(0, 1000, 2000, 3000);
  const int bind = GENERATE(0, 1000, 2000, 3000);
  const int autoscaler = GENERATE(0, 1000, 2000, 3000);
  expect_boundary({"interpreter", 2}, scheduler, bind, autoscaler);
}

TEST_CASE("stuck_pull.kr gives its known answers", "[reference]") {
  const Engine engine = each_engine();
  const auto [flags, expected] = GENERATE(table<std::string, std::string>({
      {"--set registry=Down", "loops holds loops"},
      {"--set registry=Down --set count_pull_failures=true", "holds holds rests-after-5"},
      {"--set registry=Flaky", "holds holds holds"},
      {"--set registry=Flaky --set count_pull_failures=true", "holds holds rests-after-5"},
      {"--set registry=Up", "holds vacuous holds"},
      {"--set registry=Up --set count_pull_failures=true", "holds vacuous holds"},
  }));
  const Json report =
      engine.check(SOURCE_ROOT "/tests/models/stuck_pull.kr", flags, expected.ends_with("holds") ? 0 : 1);
  Words found;
  for (const Json& property : report.at("properties")) {
    const Json& run = property.at("counterexample");
    if (run.is_null()) {
      found.push_back(property.at("vacuous") == true ? "vacuous" : property.at("verdict").get<std::string>());
    } else {
      const size_t steps = run.at("steps").size();
      found.push_back(run.at("loop_start") == steps ? fmt::format("rests-after-{}", steps) : "loops");
    }
  }
  CHECK(found == split(expected));
}

TEST_CASE("crash_loop.kr gives its known worst cases", "[reference]") {
  const Engine engine = each_engine();
  const auto [initial, cap, worst] = GENERATE(table<std::string, std::string, int>(
      {{"10s", "5m", 5}, {"1s", "60s", 10}, {"1s", "1s", 301}, {"10s", "77s", 6}, {"10s", "76s", 7}}));
  const std::string flags = fmt::format("--set initial={} --set cap={}", initial, cap);
  const Json rate =
      property_in(engine.check(SOURCE_ROOT "/tests/models/crash_loop.kr", flags, worst > 6 ? 1 : 0), "restart_load");
  CHECK(rate.at("worst_case") == worst);
  std::vector<int> times;
  for (const Json& step : steps_of(rate)) {
    if (!step.at("count").is_null()) times.push_back(step.at("time_ms").get<int>() / 1000);
  }
  CHECK(std::ssize(times) == worst);
  if (worst == 5) CHECK(times == std::vector{0, 10, 30, 70, 150});
}

}  // namespace
}  // namespace support
