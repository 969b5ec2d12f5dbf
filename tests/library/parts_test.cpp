// One report from several parts.
#include "kube/bundles.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

using support::Json;
using support::property_in;
using support::report_of;
using support::Setup;
using support::split;

Strings offenders_of(const Json& report, const std::string& property) {
  Strings found;
  const Json offenders = property_in(report, property)["offenders"];
  for (const Json& object : offenders) found.push_back(object["name"]);
  std::ranges::sort(found);
  return found;
}

}  // namespace

TEST_CASE("Identical parts are searched once, unless the result names them", "[scale]") {
  const std::string nowhere = "nodeSelector: {disk: ssd},";
  const Setup bundle{.input = fleet(1) + replicated("a", 1) + replicated("b", 1) + replicated("c", 1, nowhere) +
                              replicated("d", 1, nowhere) + job("etl")};
  const Json report = report_of(split("check -"), 1, bundle);
  CHECK(report["stats"]["parts"] == 5);
  CHECK(report["stats"]["repeated_parts"] == 1);
  CHECK(offenders_of(report, "pods_get_scheduled") == Strings{"c", "d"});
  CHECK(property_in(report, "job_finishes")["verdict"] == "holds");
  CHECK(report_of(split("check - --workload deploy/b"), 0, bundle)["stats"]["parts"] == 1);
}

TEST_CASE("A chosen property needs to apply to some part", "[scale]") {
  const Setup bundle{.input = replicated("web", 1) + job("etl")};
  const Json report = report_of(split("check - --property job_finishes"), 0, bundle);
  CHECK(report["stats"]["parts"] == 1);
  CHECK_THAT(support::refusal_of(split("check - --property job_finishes --property drain_completes"), bundle),
             Catch::Contains("drain_completes does not apply"));
  CHECK_THAT(support::refusal_of(split("check - --property job_finishs"), bundle), Catch::Contains("job_finishes"));
}

TEST_CASE("A part that is too large hides nothing in the small ones, and lets nothing hold", "[scale]") {
  const std::string small = fleet(3) + job("stuck", "", "nodeSelector: {disk: ssd},");
  const auto [large, option] = GENERATE(table<std::string, std::string>({
      {replicated("a", 40) + replicated("b", 40) + guarded("all", "minAvailable: 1", "tier: all"), ""},
      {replicated("a", 3, avoiding("a")), " --event drain:any --start empty --max-states 200"},
  }));
  const Json report = report_of(split("check -" + option), 1, {.input = large + small});
  CHECK(offenders_of(report, "pods_get_scheduled") == Strings{"stuck"});
  CHECK(property_in(report, "no_pod_churn")["verdict"] == "inconclusive");
  CHECK_THAT(report["stopped"].get<std::string>(), Catch::Contains("Deployment a"));
}

TEST_CASE("A cap is a scope limit that only --strict minds", "[scale]") {
  const Setup bundle{.input = replicated("web", 50)};
  CHECK(report_of(split("check -"), 0, bundle)["limits_reached"].size() == 1);
  CHECK(report_of(split("check - --strict"), 3, bundle)["verdict"] == "inconclusive");
}

}  // namespace kr::kube::testing::bundles
