#include "kube/bundles.hpp"
#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/nodes/made_up_nodes.hpp"
#include "kube/scenario/recipe.hpp"

namespace kr::kube::testing::bundles {
namespace {

size_t slots_of(const std::string& text, const Request& request = {}) {
  return input(load_text(text, at_three(request)), "pods").size();
}

size_t nodes_for(const std::string& text, const Request& request = {}) {
  return input(load_text(text, at_three(request)), "nodes").size();
}

// The number of nodes in each node's domain, for the only topologyKey.
Numbers domain_sizes(const Subject& subject) {
  const View shared = input(subject, "topologies")[0]["shared"];
  Numbers sizes;
  for (size_t node = 0; node < shared.size(); ++node)
    sizes.push_back(std::ranges::count(shared[node].all<bool>(), true));
  return sizes;
}

}  // namespace

TEST_CASE("A Deployment has room for replacements only if something removes its pods", "[kube][scale]") {
  const std::string web = replicated("web", 2);
  CHECK(names(load_text(web), "pods") == Strings{"web-0", "web-1"});
  CHECK(slots_of(replicated("web", 0)) == 1);
  CHECK(slots_of(web, {.events = {"scale:Deployment/web=3"}}) == 3);
  CHECK(slots_of(web, {.events = {"scale:Deployment/web=1", "scale:Deployment/web=2"}}) == 4);
  CHECK(slots_of(web, {.events = {"drain:any"}}) == 4);
  CHECK(slots_of(web, {.events = {"taint:a:k:NoSchedule"}}) == 2);
  CHECK(slots_of(web, {.events = {"taint:a:k:NoExecute"}}) == 4);
  CHECK(slots_of(web, {.faults = {"node-loss=1"}}) == 4);
  CHECK(slots_of(web, {.faults = {"api-error"}}) == 3);
  CHECK(slots_of(replicated("web", 2, "nodeName: a,")) == 4);
}

TEST_CASE("Each template has slots of its own", "[kube][scale]") {
  const auto rollout = [](const std::string& kind) {
    return load_with_update(app(kind, "db", "replicas: 2,", running("a")),
                            app(kind, "db", "replicas: 2,", running("b")));
  };
  CHECK(names(rollout("Deployment"), "pods") == Strings{"db-0", "db-1", "db-v2-0", "db-v2-1"});
  const Subject stateful = rollout("StatefulSet");
  CHECK(names(stateful, "pods") == Strings{"db-0", "db-1", "db-0-v2", "db-1-v2"});
  CHECK(input(stateful, "pods").column<std::int64_t>("ordinal") == Numbers{0, 1, 0, 1});
  CHECK(slots_of(fleet(4, 2) + app("DaemonSet", "logs", "", "nodeSelector: {zone: z0},")) == 2);
}

TEST_CASE("There are just enough made-up nodes for the filters, with spares", "[kube][scale]") {
  const Request drain{.events = {"drain:any"}};
  const std::string apart = replicated("web", 3, avoiding("web"));
  CHECK(nodes_for(replicated("web", 3)) == 1);
  CHECK(nodes_for(replicated("web", 3), drain) == 2);
  CHECK(nodes_for(replicated("web", 2, on_port(80)) + replicated("api", 1, on_port(80))) == 3);
  CHECK(nodes_for(apart) == 3);
  CHECK(nodes_for(apart, {.faults = {"node-loss=1"}, .events = {"drain:any"}}) == 5);
  CHECK(input(load_with_update(apart, replicated("web", 3, avoiding("web") + running("b"))), "nodes").size() == 4);
  CHECK(nodes_for(replicated("a", 1, "nodeSelector: {disk: ssd},") + replicated("b", 1, "nodeSelector: {disk: hdd},"),
                  drain) == 4);
  // The drained node is still a domain, with no pods.
  CHECK(nodes_for(replicated("web", 3, spreading("web", "zone"))) == 1);
  CHECK(nodes_for(replicated("web", 3, spreading("web", "zone")), drain) == 4);
  CHECK(nodes_for(replicated("web", 3, spreading("web", "zone", "minDomains: 2,"))) == 2);
}

TEST_CASE("There is a second node wherever a pod's place could matter", "[kube][scale]") {
  CHECK(nodes_for(replicated("db", 1) + replicated("web", 1, following("db"))) == 2);
  const auto [limit, nodes] = GENERATE(table<std::string, size_t>({{"1", 2}, {"3", 3}, {"50%", 3}, {"10%", 2}}));
  const std::string fields = "updateStrategy: {rollingUpdate: {maxUnavailable: " + limit + "}},";
  const Subject rollout =
      load_with_update(app("DaemonSet", "logs", fields, running("a")), app("DaemonSet", "logs", fields, running("b")));
  CHECK(input(rollout, "nodes").size() == nodes);
}

TEST_CASE("Made-up nodes cover every nodeSelectorTerm", "[kube][scale]") {
  const auto in_zone = [](const std::string& zone, const std::string& more) {
    return fmt::format("{{matchExpressions: [{{key: zone, operator: In, values: [{}]}}, {}]}},", zone, more);
  };
  const std::string terms = in_zone("a", "") + in_zone("b", GENERATE("", "{key: disk, operator: Exists}"));
  const auto web = [&](const std::string& pod_term) {
    return replicated("web", 2,
                      "affinity: {" + pod_term +
                          " nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" +
                          terms + "]}}},");
  };
  CHECK(nodes_for(web("")) == 2);
  const std::string apart = web(term("podAntiAffinity", "web", "zone"));
  CHECK(domain_sizes(load_text(apart)) == Numbers{1, 1});
  CHECK(domain_sizes(load_text(apart, {.nodes = "2"})) == Numbers{1, 1});
  const Numbers with_spares = domain_sizes(load_text(apart, {.events = {"drain:any"}}));
  CHECK(with_spares.size() >= 4);
  CHECK(std::ranges::min(with_spares) == 2);
}

TEST_CASE("Nodes are made up for hundreds of replicas", "[kube][scale]") {
  const auto made_for = [](const std::string& text) {
    const Files files;
    Folder folder;
    const Recipe recipe = read_recipes({.targets = {folder.write("web.yaml", text)}}, files).front();
    Notes notes;
    Cluster cluster = read_cluster(recipe.manifests, recipe.choices, notes);
    cluster.nodes = make_up_nodes(cluster, {}, notes);
    return cluster;
  };
  CHECK(made_for(replicated("web", 400, avoiding("web", "zone"))).nodes.size() == 400);
  const Cluster wide = made_for(replicated("web", 400, requesting("cpu: 1")));
  CHECK(made_up_size(wide).at("cpu") * std::ssize(wide.nodes) >= 400'000);
}

TEST_CASE("A made-up node is its own domain, unless a selector or an affinity needs otherwise", "[kube][scale]") {
  CHECK(domain_sizes(load_text(replicated("web", 2, avoiding("web", "zone")))) == Numbers{1, 1});
  CHECK(domain_sizes(load_text(replicated("web", 2, "nodeSelector: {zone: a}," + spreading("web", "zone")),
                               {.events = {"drain:any"}})) == Numbers{2, 2});
  CHECK(domain_sizes(load_text(replicated("web", 2, following("web", "zone") + on_port(80)))) == Numbers{2, 2});
}

TEST_CASE("One workload's selector does not cost another its domains", "[kube][scale]") {
  const Request drain{.events = {"drain:any"}};
  const std::string pinned = replicated("db", 2, "nodeSelector: {zone: a},");
  CHECK(nodes_for(pinned + replicated("web", 3, spreading("web", "zone")), drain) == 5);
  const Subject apart = load_text(replicated("web", 2, avoiding("web", "zone")) + pinned, drain);
  CHECK(mentions(apart.assumptions, "Their values of zone are, in order, a, a, node-3, node-4."));
  CHECK(mentions(apart.assumptions,
                 "is chosen so that everything fits, as far as real machines go; real sizes need --nodes FILE"));
}

TEST_CASE("A workload has nodes in each domain of those that it follows", "[kube][scale]") {
  const std::string follower = replicated("web", 2, "nodeSelector: {pool: b}," + following("db", "zone"));
  const auto says = [&](const std::string& fields, const std::string& text) {
    return mentions(load_text(replicated("db", 2, fields) + follower).assumptions, text);
  };
  CHECK(says("nodeSelector: {pool: a},", "Each has zone=made-up."));
  CHECK(says("nodeSelector: {pool: a, zone: z},", "Each has zone=z."));
  CHECK(says("nodeSelector: {pool: a}," + avoiding("db", "zone"), "node-1, node-2, node-3, node-4, node-1, node-3."));
}

TEST_CASE("A DaemonSet that is followed runs on the spare node too", "[kube][scale]") {
  const Subject subject = load_text(
      app("DaemonSet", "agent", "", "nodeSelector: {gpu: present},") + replicated("web", 2, following("agent")),
      {.events = {"drain:any"}});
  CHECK(input(subject, "workloads")[0]["selects"].all<bool>() == std::vector{true, true});
}

TEST_CASE("An event's node is made up under its name, or must be among those given", "[kube][scale]") {
  CHECK(names(load_text(replicated("web", 1), {.events = {"drain:old"}}), "nodes") == Strings{"old", "node-1"});
  const Diagnostic error = text_refusal(node("alpha") + replicated("web", 1), {.events = {"drain:alpa"}});
  CHECK(error.code == "unknown-node");
  CHECK(error.hint == "did you mean 'alpha'?");
}

TEST_CASE("The option --nodes is a count or a file", "[kube][scale]") {
  const std::string web = replicated("web", 3, "nodeSelector: {disk: ssd}," + avoiding("web"));
  const Subject counted = load_text(web, {.nodes = "2"});
  CHECK(input(counted, "workloads")[0]["selects"].all<bool>() == std::vector{true, true});
  CHECK(text_refusal(web, {.nodes = "0"}).code == "bad-value");
  CHECK(text_refusal(web, {.events = {"drain:a", "drain:b"}, .nodes = "1"}).code == "too-few-nodes");
  CHECK(text_refusal(fleet(1) + web, {.nodes = "2"}).code == "unusable-option");

  Folder folder;
  const std::string file = folder.write("deploy/nodes.yaml", fleet(2));
  CHECK(text_refusal(web, {.nodes = folder.write("deploy/web.yaml", web)}).code == "no-nodes");
  CHECK(names(load_one({.targets = {folder.path("deploy")}, .nodes = file}), "nodes") == Strings{"n1", "n2"});
  const std::string in_scenario =
      folder.write("scenario.yaml", scenario("manifests: [deploy/web.yaml], nodes: deploy/nodes.yaml"));
  CHECK(names(load_one({.targets = {in_scenario}}), "nodes") == Strings{"n1", "n2"});
  CHECK(names(load_one({.targets = {in_scenario}, .nodes = "1"}), "nodes") == Strings{"node-1"});
}

}  // namespace kr::kube::testing::bundles
