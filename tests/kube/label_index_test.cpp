#include "kube/objects/label_index.hpp"

#include "fixture.hpp"

namespace kr::kube::testing {

TEST_CASE("An index of labels leaves out only workloads that a selector cannot match", "[kube]") {
  using Indices = std::vector<size_t>;
  std::vector<Workload> workloads(3);
  workloads[0].pod.labels = {{"app", "web"}, {"team", "shop"}};
  workloads[1].pod.labels = {{"app", "db"}, {"team", "shop"}};
  workloads[1].present.emplace_back().own_labels = Labels{{"app", "db"}, {"role", "primary"}};
  const LabelIndex index(workloads);
  const auto candidates = [&](const Term& term) { return index.candidates({term}); };
  constexpr auto kIn = Requirement::Operator::In;
  CHECK(candidates({{"team", kIn, {"shop"}}, {"app", kIn, {"web", "cache"}}}) == Indices{0});
  CHECK(candidates({{"role", kIn, {"primary"}}}) == Indices{1});
  CHECK(candidates({{"app", Requirement::Operator::NotIn, {"web"}}}) == Indices{0, 1, 2});
  CHECK(candidates({}) == Indices{0, 1, 2});
  CHECK(index.candidates({}).empty());
}

}  // namespace kr::kube::testing
