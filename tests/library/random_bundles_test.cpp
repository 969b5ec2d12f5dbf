// Parts against the whole, and capped replicas against all of them, on small random bundles.
// KUBERACE_RANDOM_BUNDLES says how many of each to try, and KUBERACE_RANDOM_SEED where to begin.
#include <cstdlib>
#include <set>

#include "base/text.hpp"
#include "kube/bundles.hpp"
#include "plain/dice.hpp"
#include "support/program.hpp"
#include "support/seeds.hpp"

namespace kr::kube::testing::bundles {
namespace {

using plain::Dice;
using support::operator+;

constexpr const char* kMostStates = "20000";

struct Bundle {
  std::string manifests;
  std::string update;
  Strings options;
};

std::string random_placement(Dice& dice, const std::string& name, const Strings& everyone) {
  const auto other = dice.pick(everyone);
  const auto key = dice.pick<std::string>({kHostnameLabel, kHostnameLabel, "zone"});
  const auto cpu = dice.pick<std::string>({"300m", "900m", "1500m"});
  return dice.pick<std::string>({"", "", avoiding(name, key), avoiding(other, key), following(other, key),
                                 spreading(name, key), on_port(80), requesting("cpu: " + cpu),
                                 requesting("cpu: " + cpu), "nodeSelector: {zone: z0},", "nodeName: n1,"});
}

std::string random_budget(Dice& dice, const std::string& name, std::int64_t replicas) {
  const auto field = dice.pick<std::string>({"minAvailable", "maxUnavailable"});
  const std::string count = std::to_string(dice.between(0, replicas));
  const auto amount = dice.pick<std::string>({count, count, "50%", "90%"});
  return guarded(name, field + ": " + amount, dice.one_in(4) ? "tier: all" : "");
}

// The first workload has `replicas`, and the others one each.
Bundle random_bundle(Dice& dice, const Strings& everyone, std::int64_t replicas) {
  Bundle bundle;
  if (!dice.one_in(4)) {
    const std::int64_t nodes = dice.between(1, 4);
    bundle.manifests = fleet(nodes, dice.between(1, 2));
    if (dice.one_in(4))
      bundle.manifests += node("off, labels: {zone: z9, kubernetes.io/hostname: off}", "unschedulable: true");
  }
  for (const std::string& name : everyone) {
    const bool is_first = name == everyone.front();
    const auto kind = is_first ? dice.pick<std::string>({"Deployment", "Deployment", "StatefulSet"})
                               : dice.pick<std::string>({"Deployment", "StatefulSet", "DaemonSet", "Job", "Pod"});
    const std::string fields = kind == "DaemonSet" ? "" : fmt::format("replicas: {},", is_first ? replicas : 1);
    const std::string placement = random_placement(dice, name, everyone);
    if (kind == "Job") {
      bundle.manifests += job(name, "backoffLimit: 0,", placement);
    } else if (kind == "Pod") {
      bundle.manifests += pod(fmt::format("{0}, labels: {{app: {0}, tier: all}}", name), placement);
    } else {
      bundle.manifests += app(kind, name, fields, placement);
    }
    if (dice.one_in(3)) bundle.manifests += random_budget(dice, name, is_first ? replicas : 1);
    if (!is_first) continue;
    bundle.options = dice.pick<Strings>({{},
                                         {},
                                         {"--event", "drain:any"},
                                         {"--event", "drain:n1"},
                                         {"--event", "taint:n1:repair:NoExecute"},
                                         {"--event", "taint:n1:repair:NoSchedule"},
                                         {"--event", fmt::format("scale:{}/{}={}", kind, name, replicas - 1)},
                                         {"--fault", "node-loss=1"}});
    if (bundle.options.empty() && dice.one_in(2)) {
      bundle.update = app(kind, name, fields, placement + "terminationGracePeriodSeconds: 20,");
    }
  }
  return bundle;
}

// A line for each property. Nothing if there are too many states to tell.
std::optional<Strings> verdicts_of(const Bundle& bundle, const std::string& options) {
  Folder folder;
  Strings arguments =
      support::split(fmt::format("check - --format json --remedies off --max-states {} {}", kMostStates, options)) +
      bundle.options;
  if (!bundle.update.empty())
    arguments = arguments + Strings{"--event", "apply:" + folder.write("update.yaml", bundle.update)};
  const support::Outcome outcome = support::run(arguments, {.input = bundle.manifests});
  INFO(outcome.err);
  REQUIRE((outcome.status == 0 || outcome.status == 1 || outcome.status == 3));
  const support::Json report = support::Json::parse(outcome.out);
  if (!report["stopped"].is_null()) return {};
  Strings verdicts;
  for (const support::Json& property : report["properties"]) {
    std::set<std::string> offenders;
    for (const support::Json& object : property.value("offenders", support::Json::array())) {
      offenders.insert(object["name"].get<std::string>());
    }
    verdicts.push_back(
        fmt::format("{} {}{} {}", property["name"].get<std::string>(), property["verdict"].get<std::string>(),
                    property["vacuous"] == true ? " vacuously" : "", join({offenders.begin(), offenders.end()})));
  }
  return verdicts;
}

template <typename Generate>
void compare_on_random_bundles(std::uint32_t usual_count, const std::string& shortcut, const std::string& in_full,
                               const Generate& generate) {
  const std::uint32_t first = support::first_seed();
  const std::uint32_t count = support::from_environment("KUBERACE_RANDOM_BUNDLES", usual_count);
  std::uint32_t compared = 0;
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    Dice dice(seed);
    const Bundle bundle = generate(dice);
    CAPTURE(seed, bundle.options);
    INFO(bundle.manifests << "# The update:\n" << bundle.update);
    const std::optional<Strings> expected = verdicts_of(bundle, in_full);
    if (!expected) continue;
    ++compared;
    CHECK(verdicts_of(bundle, shortcut).value_or(Strings{}) == *expected);
  }
  CHECK(compared >= count / 2);
}

}  // namespace

TEST_CASE("Slow: --reduce on and off agree on random bundles", "[scale]") {
  compare_on_random_bundles(16, "--reduce on", "--reduce off", [](Dice& dice) {
    const Strings everyone = dice.one_in(5) ? Strings{"a", "b", "c"} : Strings{"a", "b"};
    return random_bundle(dice, everyone, dice.one_in(3) ? 2 : 1);
  });
}

TEST_CASE("Slow: --reduce on and off agree on crowded nodes, some with pods on them", "[scale]") {
  compare_on_random_bundles(8, "--reduce on", "--reduce off", [](Dice& dice) {
    const std::int64_t nodes = dice.between(2, 4);
    Bundle bundle{.manifests = fleet(nodes, 2)};
    for (const std::string name : {"a", "b", "c"}) {
      const std::string request = requesting("cpu: " + dice.pick<std::string>({"700m", "1100m", "2"}));
      const std::string node = fmt::format("nodeName: n{},", 1 + (name[0] - 'a') % nodes);
      const bool is_there = dice.one_in(2) && (name != "c" || nodes > 2);
      const std::string owner =
          fmt::format("ownerReferences: [{{kind: ReplicaSet, name: {}, controller: true}}]", name);
      bundle.manifests +=
          app("ReplicaSet", name, "replicas: 1,", request + (dice.one_in(5) ? "nodeSelector: {zone: z1}," : ""));
      if (is_there) {
        bundle.manifests += object(
            "v1", "Pod", fmt::format("{0}-0, labels: {{app: {0}, tier: all}}, {1}", name, owner),
            pod_spec(request + node) + ", status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}");
      }
      if (dice.one_in(3)) bundle.manifests += guarded(name, "minAvailable: 1");
    }
    bundle.options =
        dice.pick<Strings>({{}, {"--event", "drain:any"}, {"--event", "drain:n1"}, {"--event", "drain:n2"}});
    return bundle;
  });
}

TEST_CASE("Slow: --reduce on and off agree under an autoscaler", "[scale]") {
  compare_on_random_bundles(4, "--reduce on", "--reduce off", [](Dice& dice) {
    Bundle bundle{.options = {"--autoscaler", dice.pick<std::string>({"1.18", "1.34"})}};
    for (const std::string name : {"a", "b"}) {
      const auto fields = dice.pick<std::string>({"", "terminationGracePeriodSeconds: 900,", requesting("cpu: 1900m")});
      const std::string bare = pod(fmt::format("{0}, labels: {{app: {0}}}", name), fields);
      bundle.manifests += dice.one_in(3) ? bare : replicated(name, 1, fields);
      if (dice.one_in(3))
        bundle.manifests += guarded(name, dice.pick<std::string>({"minAvailable: 1", "minAvailable: 0"}));
    }
    return bundle;
  });
}

TEST_CASE("Slow: a cap on replicas changes no verdict on random bundles", "[scale]") {
  compare_on_random_bundles(12, "--set max_replicas=1", "--set max_replicas=64", [](Dice& dice) {
    const Strings everyone = dice.one_in(3) ? Strings{"a", "b"} : Strings{"a"};
    return random_bundle(dice, everyone, dice.between(2, 4));
  });
}

}  // namespace kr::kube::testing::bundles
