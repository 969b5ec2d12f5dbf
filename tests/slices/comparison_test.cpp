#include "slices/comparison.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "slices/planted_faults.hpp"
#include "support/seeds.hpp"

namespace clusters {
namespace {

struct Counts {
  std::uint32_t compared = 0;
  std::uint32_t open_by_slices = 0;
  std::uint32_t open = 0;
};

Counts compare_many(Generator generate, std::uint32_t count) {
  const kr::Files library;
  const std::uint32_t first = support::first_seed();
  std::uint32_t violated = 0;
  Counts counts;
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    const Comparison comparison = compare(generate, seed, library);
    CAPTURE(seed);
    CHECK(kr::join(comparison.contradictions).empty());
    counts.compared += comparison.is_skipped ? 0 : 1;
    violated += comparison.is_violated ? 1 : 0;
    counts.open_by_slices += comparison.slices_are_open ? 1 : 0;
    counts.open += comparison.check_is_open ? 1 : 0;
  }
  fmt::print("{} clusters: {} skipped, {} with a violation, {} left open by slices alone, and {} by the check\n", count,
             count - counts.compared, violated, counts.open_by_slices, counts.open);
  CHECK(counts.compared * 2 > count);
  CHECK(counts.open * 50 <= counts.compared);
  return counts;
}

}  // namespace

TEST_CASE("Slow: slices agree with the exact search on random clusters", "[slices]") {
  const Counts counts = compare_many(random_cluster, support::model_count(120));
  CHECK(counts.open_by_slices * 10 <= counts.compared + 10);
}

TEST_CASE("Slow: beside a remover of nodes or pods, slices agree with the exact search", "[slices]") {
  const Counts counts = compare_many(random_cluster_with_a_remover, support::model_count(60));
  CHECK(counts.open_by_slices * 3 <= counts.compared);
}

TEST_CASE("Slow: with volumes, Services, admission, probes and hooks, slices agree with the exact search", "[slices]") {
  const Counts counts = compare_many(random_cluster_with_reliances, support::model_count(100));
  CHECK(counts.open_by_slices * 3 <= counts.compared);
}

TEST_CASE("Slices agree with the exact search on clusters that are rare among the first seeds", "[slices]") {
  const auto [seed, what] = GENERATE(table<std::uint32_t, const char*>({
      {2478, "a pod ends at once beside a budget that is not its own"},
      {4458, "a counted pod is terminating at the start"},
      {4565, "a pod competes for room with a CronJob's"},
      {7807, "preemption is ruled out, and the app is at rest"},
      {9733, "a pod has an affinity to a CronJob's"},
  }));
  CAPTURE(what);
  CHECK(kr::join(compare(random_cluster, seed, kr::Files()).contradictions).empty());
}

TEST_CASE("Slices agree with the exact search on rare clusters with reliances", "[slices]") {
  const auto [seed, what] = GENERATE(table<std::uint32_t, const char*>({
      {171, "a CronJob's Jobs compete with each other"},
      {415, "a hook is a bare Pod"},
  }));
  CAPTURE(what);
  CHECK(kr::join(compare(random_cluster_with_reliances, seed, kr::Files()).contradictions).empty());
}

TEST_CASE("Slow: the comparison catches each fault that is planted in the slices", "[slices]") {
  const PlantedFault fault = GENERATE(from_range(kPlantedFaults));
  CAPTURE(fault.mistake);
  support::Folder folder;
  for (const char* part : {"models", "properties"})
    std::filesystem::copy(std::filesystem::path(SOURCE_ROOT) / part, folder.path(part),
                          std::filesystem::copy_options::recursive);
  const std::string name = std::string("models/slices/") + fault.file;
  std::string text = kr::Files().read({name, true})->text;
  const size_t place = text.find(fault.right);
  REQUIRE(place != std::string::npos);
  folder.write(name, text.replace(place, std::string_view(fault.right).size(), fault.wrong));

  CHECK(compare(fault.generate, fault.seed, kr::Files()).contradictions.empty());
  CHECK(kr::join(compare(fault.generate, fault.seed, kr::Files(folder.path())).contradictions).find("a false pass") !=
        std::string::npos);
}

}  // namespace clusters
