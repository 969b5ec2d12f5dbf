// The numbers that KEP-4603 gives for its curves, recomputed with the free first restart that the code has.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support {
namespace {

constexpr const char* kSteadyCrash = SOURCE_ROOT "/tests/library/steady_crash.kr";

class Curve {
 public:
  Curve(const char* initial, const char* cap, int restarts, const char* run_time = "0s") {
    const std::string settings = fmt::format(
        "--set crash_back_off_initial={} --set crash_back_off_cap={} --set max_restarts={} --set run_time={}", initial,
        cap, restarts, run_time);
    const Words command{"check", "crash-loop-backoff", kSteadyCrash, "--property", "restarted"};
    for (const Json& step : steps_of(property_in(report_of(command + split(settings), 0), "restarted"))) {
      if (step.at("action") == "start") REQUIRE(step.at("time_ms") == 0);
      if (step.at("action") == "restart") seconds.push_back(step.at("time_ms").get<double>() / 1000);
    }
  }

  // Restarts up to this time, the end included.
  [[nodiscard]] long by(double time) const {
    REQUIRE(seconds.back() > time);
    return std::ranges::upper_bound(seconds, time) - seconds.begin();
  }
  [[nodiscard]] long between(double from, double to) const { return by(to) - by(from); }

  std::vector<double> seconds;
};

TEST_CASE("the earliest restarts follow each curve", "[library]") {
  CHECK(Curve("10s", "5m", 8).seconds == std::vector<double>{0, 10, 30, 70, 150, 310, 610, 910});
  CHECK(Curve("1s", "60s", 11).seconds == std::vector<double>{0, 1, 3, 7, 15, 31, 63, 123, 183, 243, 303});

  const Curve short_runs("10s", "5m", 11, "10s");
  CHECK(short_runs.by(300) == 5);
  CHECK(short_runs.by(1800) == 10);
  CHECK(Curve("10s", "5m", 3, "599s").by(1800) == 2);
  CHECK(Curve("10s", "5m", 3, "601s").seconds == std::vector<double>{601, 1202, 1803});
}

TEST_CASE("the faster curves exceed the default by the recomputed amounts", "[library]") {
  const Curve usual("10s", "5m", 8);
  const auto excess = [&](const Curve& curve, double from, double to) {
    return curve.between(from, to) - usual.between(from, to);
  };

  const Curve draft("1s", "5m", 10);
  CHECK(std::vector{draft.by(10), draft.between(10, 30), draft.between(30, 70)} == std::vector<long>{4, 1, 2});
  CHECK(excess(draft, -1, 10) == 2);
  CHECK(excess(draft, -1, 40) == 3);
  CHECK(excess(draft, -1, 310) == 3);
  CHECK(excess(Curve("250ms", "5m", 12), -1, 310) == 5);
  CHECK(excess(Curve("25ms", "5m", 15), -1, 310) == 8);

  const Curve low("1s", "30s", 17);
  CHECK(std::vector{excess(low, -1, 10), excess(low, 10, 30), excess(low, 30, 70), excess(low, 70, 150),
                    excess(low, 150, 310)} == std::vector<long>{2, 0, 1, 1, 5});

  const Curve reduced("1s", "60s", 22);
  CHECK(excess(reduced, -1, 300) == 5);
  CHECK(excess(reduced, -1, 30) == 2);
  CHECK(excess(reduced, 150, 300) == 2);
  CHECK(excess(reduced, 600, 900) == 4);

  const Curve rapid("250ms", "60s", 24);
  CHECK(excess(rapid, 600, 900) == 4);

  const Curve flat("1s", "1s", 602);
  CHECK(excess(flat, -1, 300) == 296);
  CHECK(excess(flat, 300, 600) == 299);

  // Each restart of a node's 110 pods is 550 requests, or 110 as the first draft counted.
  CHECK(std::vector{usual.by(10), reduced.by(10), flat.by(10), draft.by(10), rapid.by(10)} ==
        std::vector<long>{1100 / 550, 2200 / 550, 6050 / 550, 440 / 110, 660 / 110});
}

}  // namespace
}  // namespace support
