#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "large/runs.hpp"

using Catch::Contains;
using namespace support;
using large::scale_down;
using large::substance_of;

TEST_CASE("Slow: a search that is killed at random moments resumes to the exact counts", "[large]") {
  const Folder folder;
  const Words check =
      scale_down("--set nodes=3 --symmetry off --reduce off --backend interpreter --checkpoint") + Words{folder.path()};
  // The moments are set by how far the checkpoint has grown, so that they fall within the search on any machine.
  constexpr std::uintmax_t kStates = 1'247'519;
  std::mt19937 dice(GENERATE(1U, 2U, 3U));
  for (std::uintmax_t bytes = 0; (bytes += dice() % (2 * kStates)) < 7 * kStates;) {
    const Process doomed(check);
    std::error_code absent;
    while (std::filesystem::file_size(folder.path("levels"), absent) < bytes || absent) std::this_thread::yield();
  }
  const Json stats = report_of(check, 0).at("stats");
  CHECK(stats.at("states_resumed") > 0);
  CHECK(stats.at("states") == kStates);
  CHECK(stats.at("transitions") == 8'269'470);
  CHECK(stats.at("depth") == 40);
}

TEST_CASE("Slow: a resumed check gives the report of a whole one, with clocks, loops and parts", "[large]") {
  const auto [words, limit, status] = GENERATE(table<std::string, std::string, int>({
      {SOURCE_ROOT "/tests/models/scale_down.kr --set fix=Recheck --property no_pod_on_deleted_node --symmetry off",
       "200", 1},
      {"scale-down-race --variant taint-sleep-recheck", "150", 0},
      {"manifest-pitfalls --variant blocked-drain", "30", 1},
  }));
  const Folder folder;
  const Words check = split("check " + words);
  report_of(check + Words{"--checkpoint", folder.path("a"), "--max-states", limit}, 3);
  const Json resumed = report_of(
      check + Words{"--resume", folder.path("a"), "--checkpoint", folder.path("b"), "--threads", "3"}, status);
  CHECK(substance_of(resumed) == substance_of(report_of(check, status)));
  CHECK(report_of(check + Words{"--resume", folder.path("b")}, status).at("stats").at("states_resumed") ==
        resumed.at("stats").at("states"));
}

TEST_CASE("A checkpoint that is damaged, newer or another model's is refused and left alone", "[large]") {
  Folder folder;
  report_of(scale_down("--max-states 3000 --checkpoint") + Words{folder.path()}, 3);
  const auto refused = [&](const std::string& options) {
    const std::string before = read_file(folder.path("head")) + read_file(folder.path("levels"));
    std::string message = refusal_of(scale_down(options + " --resume") + Words{folder.path()});
    CHECK(read_file(folder.path("head")) + read_file(folder.path("levels")) == before);
    return message;
  };
  CHECK_THAT(refused("--set fix=None"), Contains("another model"));
  CHECK_THAT(refused("--symmetry off"), Contains("another model"));
  std::string levels = read_file(folder.path("levels"));
  folder.write("levels", levels.substr(0, 500));
  CHECK_THAT(refused(""), Contains("ends too soon"));
  levels[levels.size() / 4] ^= 1;
  folder.write("levels", levels);
  CHECK_THAT(refused(""), Contains("damaged"));
  folder.write("head", read_file(folder.path("head")).replace(8, 1, "\2"));
  CHECK_THAT(refused(""), Contains("format version 2"));
  CHECK_THAT(refusal_of(scale_down("--resume") + Words{folder.path("none")}), Contains("there is no checkpoint"));
}

TEST_CASE("When no more can be written, the last good checkpoint is kept", "[large]") {
  const Folder folder;
  const Words check =
      scale_down("--symmetry off --reduce off --backend interpreter --checkpoint") + Words{folder.path()};
  report_of(check + split("--max-states 5000"), 3);
  const Outcome full = run(Words{"--fsize=100000", PROGRAM} + check, {.program = "prlimit"});
  CHECK(full.status == 2);
  CHECK_THAT(full.err, Contains("the last good one is kept"));
  const Json stats = report_of(check, 0).at("stats");
  CHECK(stats.at("states") == 49'711);
  CHECK(stats.at("states_resumed") > 1000);
}

TEST_CASE("A checkpoint of format version 1 still resumes", "[large]") {
  const Folder folder;
  std::filesystem::copy(SOURCE_ROOT "/tests/large/checkpoint-v1", folder.path());
  const Json stats = report_of(scale_down("--reduce off --resume") + Words{folder.path()}, 0).at("stats");
  CHECK(stats.at("states_resumed") > 100);
  CHECK(stats.at("states") == 13'545);
  CHECK(stats.at("transitions") == 70'576);
}
