// One report from several slices.
#include "kube/bundles.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

using support::Json;
using support::property_in;
using support::report_of;
using support::Setup;
using support::split;

Strings sorted_names(const Json& objects) {
  Strings found;
  for (const Json& object : objects) found.push_back(object.at("name"));
  std::ranges::sort(found);
  return found;
}

Strings offenders_of(const Json& report, const std::string& property) {
  return sorted_names(property_in(report, property).at("offenders"));
}

Strings undecided_of(const Json& report, const std::string& property) {
  return sorted_names(property_in(report, property).at("undecided"));
}

int slices_searched(const Json& report) {
  return report.at("stats").at("parts").get<int>() - report.at("stats").at("repeated_parts").get<int>();
}

// A Job's pods are followed one by one, and never counted.
std::string wide_job(const std::string& name, int width) {
  return job(name, fmt::format("parallelism: {0}, completions: {0},", width));
}

// The model reads the grace period, so no two of them can share a search.
std::string unlike_apps(int count) {
  std::string text;
  for (int i = 1; i <= count; ++i)
    text += replicated(fmt::format("w{}", i), 2, fmt::format("terminationGracePeriodSeconds: {},", i));
  return text;
}

}  // namespace

TEST_CASE("Like workloads are searched once, and each is still named in a finding", "[scale]") {
  const std::string nowhere = "nodeSelector: {disk: ssd},";
  const std::string one_of_each = fleet(1) + replicated("a", 1) + replicated("c", 1, nowhere) + job("etl");
  const Setup bundle{.input = one_of_each + replicated("b", 1, requesting("cpu: 100m")) + replicated("d", 1, nowhere)};
  const Json report = report_of(split("check -"), 1, bundle);
  CHECK(offenders_of(report, "pods_get_scheduled") == Strings{"c", "d"});
  CHECK(property_in(report, "job_finishes")["verdict"] == "holds");

  std::string like = fleet(3);
  for (int i = 0; i < 12; ++i) like += replicated(fmt::format("w{}", i), 2, requesting(fmt::format("cpu: {}m", i + 1)));
  const int for_like = slices_searched(report_of(split("check -"), 0, {.input = like}));
  CHECK(for_like ==
        slices_searched(report_of(split("check -"), 0, {.input = fleet(3) + replicated("a", 2) + replicated("b", 2)})));
  CHECK(slices_searched(report_of(split("check -"), 0, {.input = fleet(3) + unlike_apps(12)})) >= for_like + 11);
}

TEST_CASE("With --workload, only it and those that share its budget are judged", "[scale]") {
  const std::string apps = fleet(1) + replicated("a", 1) + replicated("c", 1, "nodeSelector: {disk: ssd},");
  report_of(split("check - --workload deploy/a"), 0, {.input = apps});
  CHECK(offenders_of(report_of(split("check - --workload deploy/c"), 1, {.input = apps}), "pods_get_scheduled") ==
        Strings{"c"});
  report_of(split("check - --workload deploy/a --reduce off"), 0, {.input = apps});
  report_of(split("check - --workload deploy/a"), 1, {.input = apps + guarded("both", "minAvailable: 1", "tier: all")});
}

TEST_CASE("With --workload, the pods of the others are counted only if they can be in its way", "[scale]") {
  const auto report_on = [](const std::string& name, int status, const std::string& others) {
    return report_of(split("check - --event drain:any --workload deploy/" + name), status,
                     {.input = fleet(3) + replicated("a", 1) + others});
  };
  std::string apart;
  for (int i = 1; i <= 4; ++i) {
    const std::string name = fmt::format("w{}", i);
    apart += replicated(name, 2, avoiding(name) + fmt::format("terminationGracePeriodSeconds: {},", i));
  }
  CHECK(slices_searched(report_on("a", 0, apart)) == slices_searched(report_on("a", 0, "")));
  report_on("w1", 0, apart);
  const std::string few = replicated("few", 1, avoiding("few")) + replicated("shy", 1, avoiding("few"));
  report_on("shy", 0, apart + few);
  const std::string many = replicated("many", 3, avoiding("many")) + replicated("shy", 1, avoiding("many"));
  CHECK(offenders_of(report_on("shy", 1, apart + many), "pods_get_scheduled") == Strings{"shy"});
}

TEST_CASE("A chosen property needs to apply to some workload", "[scale]") {
  const Setup bundle{.input = replicated("web", 1) + job("etl")};
  const Json report = report_of(split("check - --property job_finishes"), 0, bundle);
  CHECK(report["properties"].size() == 1);
  CHECK_THAT(support::refusal_of(split("check - --property job_finishes --property drain_completes"), bundle),
             Catch::Contains("drain_completes does not apply"));
  CHECK_THAT(support::refusal_of(split("check - --property job_finishs"), bundle), Catch::Contains("job_finishes"));
}

TEST_CASE("A workload that is too large hides nothing in the small ones, and lets nothing hold", "[scale]") {
  const std::string small = fleet(3) + job("stuck", "", "nodeSelector: {disk: ssd},");
  const auto [width, option] =
      GENERATE(table<int, std::string>({{100, ""}, {14, " --event drain:any --start empty --max-states 3000"}}));
  const Json report = report_of(split("check -" + option), 1, {.input = wide_job("a", width) + small});
  CHECK(offenders_of(report, "pods_get_scheduled") == Strings{"stuck"});
  CHECK(property_in(report, "no_pod_churn")["verdict"] == "inconclusive");
  CHECK(undecided_of(report, "no_pod_churn") == Strings{"a"});
}

TEST_CASE("A check that is cut short keeps its verdicts, and names the workloads that are left", "[scale]") {
  const Setup bundle{.input = fleet(8) + replicated("small", 1) + job("etl") + wide_job("large", 14)};
  const support::Words check = split("check - --event drain:any --max-states 2000");
  const Json report = report_of(check, 3, bundle);
  CHECK(report["verdict"] == "inconclusive");
  CHECK_THAT(report["stopped"].get<std::string>(), Catch::Contains("2,000 states"));
  CHECK(property_in(report, "replicas_converge")["verdict"] == "holds");
  CHECK(property_in(report, "job_finishes")["verdict"] == "inconclusive");
  CHECK(undecided_of(report, "job_finishes") == Strings{"large"});

  const support::Outcome text = support::run(check, bundle);
  CHECK(text.status == 3);
  CHECK_THAT(text.out,
             Catch::Contains("job_finishes   for Job large, for the same reason") && !Catch::Contains("Job etl"));
}

TEST_CASE("Slow: twenty different workloads finish by resuming, and no finished slice is searched again", "[scale]") {
  const Setup bundle{.input = fleet(4) + unlike_apps(20)};
  const Json whole = report_of(split("check - --event drain:any"), 0, bundle);
  const int states = whole["stats"]["states"];

  // Each run may search a fifth of the states. If it spent them on finished slices, none would get any further.
  const Folder folder;
  const support::Words check = split(fmt::format(
      "check - --event drain:any --format json --max-states {} --checkpoint {}", states / 5, folder.path()));
  std::vector<size_t> left;
  Json report;
  while (left.size() < 8 && (left.empty() || left.back() > 0)) {
    report = Json::parse(support::run(check, bundle).out);
    left.push_back(undecided_of(report, "replicas_converge").size());
  }
  CAPTURE(left);
  CHECK(left.size() >= 4);
  CHECK(std::ranges::is_sorted(left, std::greater()));
  CHECK(report["verdict"] == "holds");
  CHECK(report["properties"] == whole["properties"]);
  CHECK(report_of(split("check - --event drain:any --max-states 1 --resume " + folder.path()), 0,
                  bundle)["properties"] == whole["properties"]);
}

TEST_CASE("max_replicas is a scope limit that only --strict minds", "[scale]") {
  const Setup bundle{.input = replicated("web", 50)};
  CHECK(report_of(split("check - --set max_replicas=3"), 0, bundle)["limits_reached"].size() == 1);
  CHECK(report_of(split("check - --set max_replicas=3 --strict"), 3, bundle)["verdict"] == "inconclusive");
  CHECK(report_of(split("check - --strict"), 0, bundle)["limits_reached"].empty());
}

}  // namespace kr::kube::testing::bundles
