#include "kube/bundles.hpp"

namespace kr::kube::testing::bundles {
namespace {

std::int64_t replicas_left(const std::string& text, const Request& request = {}) {
  return input(load_text(text, at_three(request)), "apps")[0]["replicas"].number();
}

// Of the StatefulSet db, on n1 unless it is the one that is on n2.
std::string member(int ordinal, bool is_elsewhere) {
  return pod(fmt::format("db-{}, labels: {{app: db, tier: all}}{}", ordinal, owned_by("StatefulSet", "db")),
             is_elsewhere ? "nodeName: n2," : "nodeName: n1,", "status: {phase: Running}, ");
}

}  // namespace

TEST_CASE("Caps are reported in one line", "[kube][scale]") {
  const std::string text = replicated("a", 10) + replicated("b", 2000000000) + replicated("c", 3);
  CHECK(load_text(text, at_three()).limits ==
        Strings{"Replicas are capped (max_replicas=3): Deployment a from 10 to 3, Deployment b from 2000000000 to 3"});
  CHECK(load_text(replicated("a", 10), {.settings = {{"max_replicas", {"10"}}}}).limits.empty());
  CHECK(text_refusal(text, {.settings = {{"max_replicas", {"0"}}}}).code == "bad-value");
}

TEST_CASE("What does not fit still does not, and what only just fits keeps its count", "[kube][scale]") {
  const std::string apart = replicated("web", 10, avoiding("web"));
  const Request drain{.events = {"drain:any"}};
  CHECK(replicas_left(apart) == 3);
  CHECK(replicas_left(apart, {.nodes = "3"}) == 4);
  CHECK(replicas_left(fleet(3) + apart) == 4);
  CHECK(replicas_left(fleet(10) + apart) == 3);
  CHECK(replicas_left(fleet(10) + apart, drain) == 10);
  CHECK(replicas_left(fleet(11) + apart, drain) == 3);
  CHECK(replicas_left(fleet(12, 4) + replicated("web", 10, avoiding("web", "zone"))) == 5);
  CHECK(replicas_left(fleet(3) + replicated("web", 50, requesting("cpu: 1"))) == 7);
  CHECK(replicas_left(fleet(3) + replicated("web", 6, requesting("cpu: 1")), drain) == 6);
  CHECK(replicas_left(fleet(3) + replicated("web", 50, requesting("cpu: 10m")), drain) == 3);

  const std::string update = replicated("web", 10, avoiding("web") + running("b"));
  CHECK(load_with_update(fleet(10) + apart, update).limits.empty());
  CHECK_FALSE(load_with_update(fleet(11) + apart, update).limits.empty());
}

TEST_CASE("Replicas that could crowd out another workload keep their count", "[kube][scale]") {
  const std::string small = replicated("small", 8, requesting("cpu: 100m"));
  CHECK(replicas_left(fleet(2) + small + replicated("big", 1, requesting("cpu: 1900m"))) == 8);
  CHECK(replicas_left(fleet(2) + small + replicated("big", 1, requesting("cpu: 1"))) == 3);
  CHECK(replicas_left(fleet(4) + small + replicated("shy", 1, avoiding("small"))) == 8);
  CHECK(replicas_left(replicated("cache", 4) + replicated("web", 5, following("cache") + on_port(80))) == 4);
}

TEST_CASE("Pods that follow or avoid each other stay at least two", "[kube][scale]") {
  const std::string tie = GENERATE(following("web"), avoiding("web"));
  const Subject subject = load_text(replicated("web", 4, tie), {.settings = {{"max_replicas", {"1"}}}});
  CHECK(input(subject, "apps")[0]["replicas"].number() == 2);
}

TEST_CASE("A selector can confine made-up nodes to too few domains", "[kube][scale]") {
  const std::string in_three_zones =
      "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: "
      "[{key: zone, operator: In, values: [a, b, c]}]}]}},";
  CHECK(replicas_left(
            replicated("web", 9, "affinity: {" + in_three_zones + term("podAntiAffinity", "web", "zone") + "},")) == 4);
}

TEST_CASE("A spread that could block keeps enough replicas to", "[kube][scale]") {
  const std::string web = fleet(4, 4) + replicated("web", 12, spreading("web", "zone"));
  const Request drain{.events = {"drain:any"}};
  CHECK(replicas_left(web) == 3);
  CHECK(replicas_left(web, drain) == 5);
  CHECK(replicas_left(web + node("off, labels: {zone: far}", "unschedulable: true")) == 6);
  CHECK(replicas_left(web + guarded("web", "maxUnavailable: 1"), drain) == 12);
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
  CHECK(mentions(subject.limits, fmt::format("{} {} in PodDisruptionBudget web", field, expected)));
}

TEST_CASE("A budget that covers several apps leaves them uncapped", "[kube][scale]") {
  CHECK(replicas_left(replicated("a", 5) + replicated("b", 5) + guarded("all", "minAvailable: 9", "tier: all")) == 5);
}

TEST_CASE("A capped rollout keeps its outcome", "[kube][scale]") {
  // A quarter of 3 rounds down to no pod, and a quarter of 10 does not.
  const Subject web = load_with_update(replicated("web", 10), replicated("web", 10, running("b")));
  CHECK(input(web, "workloads")[1]["template"]["max_unavailable"]["value"].number() == 1);
  CHECK(mentions(web.limits, "maxSurge 1, maxUnavailable 1"));

  const std::string canary = "replicas: 10, updateStrategy: {rollingUpdate: {partition: 9}},";
  const Subject db = load_with_update(app("StatefulSet", "db", canary), app("StatefulSet", "db", canary, running("b")));
  CHECK(input(db, "workloads")[1]["template"]["partition"].number() == 2);
}

TEST_CASE("Counts that an event changes stay apart", "[kube][scale]") {
  const Subject subject = load_text(replicated("web", 10), at_three({.events = {"scale:Deployment/web=20"}}));
  CHECK(input(subject, "apps")[0]["replicas"].number() == 3);
  CHECK(input(subject, "apps")[0]["changes"][0]["replicas"].number() == 4);
}

TEST_CASE("A dump's pods are capped too, but for those that stand out", "[kube][scale]") {
  std::string dump = fleet(2) + app("StatefulSet", "db", "replicas: 8,");
  for (int ordinal = 0; ordinal < 8; ++ordinal) dump += member(ordinal, ordinal == 4);
  CHECK(names(load_text(dump, at_three()), "pods") == Strings{"db-0", "db-1", "db-2"});
  CHECK(replicas_left(dump, {.events = {"drain:n2"}}) == 5);
}

}  // namespace kr::kube::testing::bundles
