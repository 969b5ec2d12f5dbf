#include "base/text.hpp"
#include "kube/bundles.hpp"

namespace kr::kube::testing::bundles {
namespace {

Subject split_up(const std::string& text, Request request = {}) {
  request.splits = true;
  return load_text(text, at_three(request));
}

// Each part as "a+b", sorted.
Strings members_of(const Subject& subject) {
  Strings parts;
  for (const Part& part : subject.parts) {
    Strings members;
    for (const Origin& origin : part.workloads) members.push_back(origin.name);
    parts.push_back(join(members, "+"));
  }
  std::ranges::sort(parts);
  return parts;
}

size_t nodes_kept(const std::string& text, const Request& request = {}) {
  return input(split_up(text, request), "nodes").size();
}

}  // namespace

TEST_CASE("Workloads are in one part just if they can affect each other", "[kube][scale]") {
  const std::string half = requesting("cpu: 1100m");
  const auto [text, together] = GENERATE_COPY(table<std::string, bool>({
      {replicated("a", 1) + replicated("b", 1), false},
      {replicated("a", 1, avoiding("a")) + replicated("b", 1, avoiding("b")), false},
      {replicated("a", 1) + replicated("b", 1, avoiding("a")), true},
      {replicated("a", 1, following("b")) + replicated("b", 1), true},
      {replicated("a", 1, spreading("b", "zone")) + replicated("b", 1), true},
      {replicated("a", 1, on_port(80)) + replicated("b", 1, on_port(80)), true},
      {replicated("a", 1, on_port(80)) + replicated("b", 1, on_port(81)), false},
      {replicated("a", 1) + replicated("b", 1) + guarded("a", "minAvailable: 1"), false},
      {replicated("a", 1) + replicated("b", 1) + guarded("both", "minAvailable: 1", "tier: all"), true},
      {replicated("a", 1, half) + replicated("b", 1, half), false},
      {fleet(2) + replicated("a", 1, half) + replicated("b", 1, half), false},
      {fleet(2) + replicated("a", 2, half) + replicated("b", 1, half), true},
      {fleet(2) + replicated("a", 2, half) + replicated("b", 1), false},
      {fleet(2, 2) + replicated("a", 1, half + "nodeSelector: {zone: z0},") +
           replicated("b", 1, half + "nodeSelector: {zone: z1},"),
       false},
      {replicated("a", 1) + replicated("b", 1) + autoscaler(), false},
      {fleet(2) + replicated("a", 1) + replicated("b", 1) + autoscaler(), true},
      {replicated("a", 1, on_port(80)) + replicated("b", 1) + autoscaler(), true},
  }));
  CAPTURE(text);
  CHECK(members_of(split_up(text)) == (together ? Strings{"a+b"} : Strings{"a", "b"}));
}

TEST_CASE("Many workloads that compete for room get a warning", "[kube][scale]") {
  std::string text = fleet(2);
  for (const char* name : {"a", "b", "c", "d"}) text += replicated(name, 1, requesting("cpu: 1100m"));
  CHECK(mentions(split_up(text).warnings, "could use up a node's cpu"));
}

TEST_CASE("A model of the user's, or --reduce off, keeps the cluster whole", "[kube][scale]") {
  Folder folder;
  const std::string text = replicated("a", 1) + cron_job("b");
  CHECK(members_of(split_up(text)) == Strings{"a", "b"});
  CHECK(members_of(load_text(text)) == Strings{"a+b"});
  CHECK(members_of(split_up(text, {.targets = {folder.write("own.kr", "")}})) == Strings{"a+b"});
}

TEST_CASE("A part has the events on nodes, and those on its own objects", "[kube][scale]") {
  const Subject subject = split_up(replicated("a", 1) + replicated("b", 1),
                                   {.events = {"delete:Deployment/a", "drain:any", "scale:Deployment/b=2"}});
  REQUIRE(subject.parts.size() == 2);
  CHECK(table_of(subject.parts[0], "events").column<std::string>("kind") == Strings{"Deletes", "Drains"});
  CHECK(table_of(subject.parts[1], "events").column<std::string>("kind") == Strings{"Drains", "Scales"});
  const View change = table_of(subject.parts[1], "apps")[0]["changes"][1];
  CHECK(change["replicas"].number() == 2);
  CHECK(table_of(subject.parts[1], "apps")[0]["template"].number() == 0);
}

TEST_CASE("A part keeps only the nodes that can matter", "[kube][scale]") {
  const std::string dump = fleet(100, 2);
  const Request drain{.events = {"drain:any"}};
  CHECK(nodes_kept(dump + replicated("web", 3)) == 1);
  CHECK(nodes_kept(dump + replicated("web", 2), drain) == 3);
  CHECK(nodes_kept(dump + replicated("web", 3, avoiding("web"))) == 3);
  CHECK(nodes_kept(dump + replicated("web", 2, avoiding("web", "zone"))) == 4);
  CHECK(nodes_kept(dump + replicated("web", 2, spreading("web", kHostnameLabel))) == 3);
  CHECK(nodes_kept(dump + replicated("web", 2, spreading("web", kHostnameLabel, "minDomains: 5,"))) == 5);
  CHECK(nodes_kept(dump + app("DaemonSet", "logs", ""), drain) == 2);
  CHECK(mentions(names(split_up(dump + replicated("web", 1), {.events = {"drain:n77"}}), "nodes"), "n77"));
  CHECK(text_refusal(dump + replicated("web", 1)).code == "too-many-nodes");
}

TEST_CASE("Parts have one shape if they differ only in what cannot matter", "[kube][scale]") {
  const Subject subject =
      split_up(replicated("a", 1, requesting("cpu: 100m")) + replicated("b", 1, requesting("memory: 1Gi")) +
               replicated("c", 1, "terminationGracePeriodSeconds: 5,"));
  REQUIRE(subject.parts.size() == 3);
  CHECK(subject.parts[0].shape == subject.parts[1].shape);
  CHECK(subject.parts[0].shape != subject.parts[2].shape);
}

TEST_CASE("The limit on slots applies to each part", "[kube][scale]") {
  std::string many;
  for (int i = 0; i < 40; ++i) many += replicated(fmt::format("w{}", i), 2);
  CHECK(split_up(many).parts.size() == 40);
  CHECK(text_refusal(many).code == "too-many-pods");

  const Subject mixed = split_up(many + guarded("all", "minAvailable: 1", "tier: all") + job("etl"));
  REQUIRE(mixed.parts.size() == 2);
  CHECK_FALSE(mixed.parts[0].too_large);
  CHECK(mixed.parts[1].too_large);
}

TEST_CASE("The option --workload keeps the parts that have it, split or not", "[kube][scale]") {
  const std::string text = replicated("a", 1, avoiding("b")) + replicated("b", 1) + replicated("c", 9) + job("d") +
                           guarded("keep", "minAvailable: 1", "app: c");
  CHECK(members_of(split_up(text, {.workloads = {"deploy/b", "Job/d"}})) == Strings{"a+b", "d"});
  CHECK(members_of(split_up(text, {.workloads = {"pdb/keep"}})) == Strings{"c"});
  const Subject whole = load_text(text, {.workloads = {"deploy/b", "Job/d"}});
  CHECK(members_of(whole) == Strings{"a+b+d"});
  CHECK(whole.limits.empty());
  CHECK(text_refusal(text, {.workloads = {"Deployment/z"}}).code == "unknown-object");
}

TEST_CASE("A subject can be loaded again from amended documents", "[kube][scale]") {
  const Subject subject = split_up(replicated("a", 1, avoiding("b")) + replicated("b", 1) + replicated("c", 1));
  const auto drop_first = [](std::vector<Field>& documents, bool /*of_event*/) { documents.erase(documents.begin()); };
  CHECK(members_of(subject.reload({drop_first})) == Strings{"b", "c"});
  CHECK(members_of(subject.reload({drop_first, subject.parts.front().workloads})) == Strings{"c"});
}

}  // namespace kr::kube::testing::bundles
