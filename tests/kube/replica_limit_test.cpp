#include "kube/bundles.hpp"

namespace kr::kube::testing::bundles {
namespace {

std::string member_of_db(int ordinal) {
  return pod(fmt::format("db-{}, labels: {{app: db, tier: all}}{}", ordinal, owned_by("StatefulSet", "db")),
             "nodeName: n1,", "status: {phase: Running}, ");
}

}  // namespace

TEST_CASE("Replicas are not capped unless max_replicas is set", "[kube][scale]") {
  const Subject subject = load_text(replicated("web", 500));
  CHECK(input(subject, "apps")[0]["replicas"].number() == 500);
  CHECK(subject.limits.empty());
}

TEST_CASE("Caps are reported in one line", "[kube][scale]") {
  const std::string text = replicated("a", 10) + replicated("b", 2000000000) + replicated("c", 3);
  CHECK(load_text(text, at_three()).limits ==
        Strings{"Replicas are capped (max_replicas=3): Deployment a from 10 to 3; Deployment b from 2000000000 to 3"});
  CHECK(load_text(replicated("a", 10), {.settings = {{"max_replicas", {"10"}}}}).limits.empty());
  CHECK(text_refusal(text, {.settings = {{"max_replicas", {"0"}}}}).code == "bad-value");
}

TEST_CASE("A capped budget keeps its outcome", "[kube][scale]") {
  const auto [field, given, expected] = GENERATE(table<std::string, std::string, std::int64_t>({
      {"minAvailable", "10", 3},
      {"minAvailable", "9", 2},
      {"minAvailable", "1", 1},
      {"minAvailable", "0", 0},
      {"minAvailable", "11", 4},
      {"minAvailable", "95%", 3},
      {"minAvailable", "90%", 2},
      {"maxUnavailable", "0", 0},
      {"maxUnavailable", "1%", 1},
      {"maxUnavailable", "9", 2},
      {"maxUnavailable", "100%", 3},
  }));
  CAPTURE(field, given);
  const Subject subject = load_text(replicated("web", 10) + guarded("web", field + ": " + given), at_three());
  const View amount = input(subject, "budgets")[0][field == "minAvailable" ? "min_available" : "max_unavailable"];
  CHECK(amount["value"].number() == expected);
  CHECK_FALSE(amount["percent"].flag());
}

TEST_CASE("A budget that allows an eviction still does with one replica left", "[kube][scale]") {
  const auto [given, expected] = GENERATE(table<std::string, std::int64_t>({{"10", 1}, {"9", 0}, {"1", 0}}));
  const Subject subject = load_text(replicated("web", 10) + guarded("web", "minAvailable: " + given),
                                    {.settings = {{"max_replicas", {"1"}}}});
  CHECK(input(subject, "budgets")[0]["min_available"]["value"].number() == expected);
}

TEST_CASE("A capped rollout keeps its outcome", "[kube][scale]") {
  // A quarter of 3 rounds down to no pod, and a quarter of 10 to two.
  const Subject web = load_with_update(replicated("web", 10), replicated("web", 10, running("b")));
  CHECK(input(web, "workloads")[1]["template"]["max_unavailable"]["value"].number() == 2);
  CHECK(input(web, "workloads")[1]["template"]["max_surge"]["value"].number() == 3);

  const std::string canary = "replicas: 10, updateStrategy: {rollingUpdate: {partition: 9}},";
  const Subject db = load_with_update(app("StatefulSet", "db", canary), app("StatefulSet", "db", canary, running("b")));
  CHECK(input(db, "workloads")[1]["template"]["partition"].number() == 2);
}

TEST_CASE("Counts that an event changes stay apart", "[kube][scale]") {
  const Subject subject = load_text(replicated("web", 10), at_three({.events = {"scale:Deployment/web=20"}}));
  CHECK(input(subject, "apps")[0]["replicas"].number() == 3);
  CHECK(input(subject, "apps")[0]["changes"][0]["replicas"].number() == 4);
}

TEST_CASE("A dump's pods are capped too", "[kube][scale]") {
  std::string dump = fleet(2) + app("StatefulSet", "db", "replicas: 8,");
  for (int ordinal = 0; ordinal < 8; ++ordinal) dump += member_of_db(ordinal);
  CHECK(names(load_text(dump, at_three()), "pods") == Strings{"db-0", "db-1", "db-2"});
}

}  // namespace kr::kube::testing::bundles
