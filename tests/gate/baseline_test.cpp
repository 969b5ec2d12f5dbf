#include <catch2/catch.hpp>
#include <regex>

#include "gate/designs.hpp"

using Catch::Contains;
using namespace support;
using namespace designs;

TEST_CASE("A baseline accepts the findings that it lists, until they expire", "[gate]") {
  Folder folder;
  const std::string known = folder.path("known.yaml");
  run({"review", gate_case("pdb-zero.yaml"), "--write-baseline", known});
  report_of({"review", gate_case("pdb-zero.yaml"), "--baseline", known}, 0);
  report_of({"review", gate_case("rwo-rolling.yaml"), "--baseline", known}, 1);

  const std::string expired = std::regex_replace(read_file(known), std::regex("expires: .*"), "expires: 2020-01-31");
  folder.write("known.yaml", expired);
  report_of({"review", gate_case("pdb-zero.yaml"), "--baseline", known}, 1);
  run({"review", gate_case("pdb-zero.yaml"), "--write-baseline", known});
  CHECK(read_file(known) == expired);
}

TEST_CASE("A baseline's entry does not cover another cause", "[gate]") {
  Folder folder;
  const std::string known = folder.path("known.yaml");
  run({"review", folder.write("a.yaml", short_of_quota(2)), "--write-baseline", known});
  CHECK(run({"review", folder.write("b.yaml", short_of_quota(3)), "--baseline", known}).status == 0);
  CHECK(run({"review", folder.write("c.yaml", never_ready()), "--baseline", known}).status == 1);
}

TEST_CASE("A damaged baseline is refused, and left as it is", "[gate]") {
  const std::string head = "format: kuberace-baseline\nformat_version: 1\nfindings:\n  - {property: drain_completes, ";
  const std::string entry = head + "object: '*', reason: r, ";
  const std::string text = GENERATE_COPY(
      as<std::string>(), "", "kind: Pod", head, entry + "}", entry + "expires: 2030-02-30}",
      head + "reason: r, expires: 2030-01-01, object: }", entry + "expires: 2030-01-01, questions: [drian]}");
  Folder folder;
  const std::string known = folder.write("known.yaml", text);
  for (const char* option : {"--baseline", "--write-baseline"})
    CHECK_THAT(refusal_of({"review", gate_case("pdb-zero.yaml"), option, known}), Contains("known.yaml"));
  CHECK(read_file(known) == text);
}
