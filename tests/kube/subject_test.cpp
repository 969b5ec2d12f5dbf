// What a subject says of how it may be checked, and of which workloads are judged.
#include "kube/bundles.hpp"

namespace kr::kube::testing::bundles {
namespace {

Strings chosen_in(const Subject& subject) {
  Strings chosen;
  for (const Origin& origin : subject.chosen) chosen.push_back(origin.name);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

TEST_CASE("A model of the user's, or --reduce off, keeps the cluster whole", "[kube][scale]") {
  Folder folder;
  const std::string text = replicated("a", 1) + cron_job("b");
  CHECK(load_text(text, {.splits = true}).may_be_sliced);
  CHECK_FALSE(load_text(text).may_be_sliced);
  CHECK_FALSE(
      load_text(text, {.targets = {folder.write("own.kr", "import \"kubernetes\"")}, .splits = true}).may_be_sliced);
}

TEST_CASE("The option --workload chooses what is judged, and leaves the rest running", "[kube][scale]") {
  const std::string text = replicated("a", 1, avoiding("b")) + replicated("b", 1) + replicated("c", 9) + job("d") +
                           guarded("keep", "minAvailable: 1", "app: c");
  const Subject subject = load_text(text, {.workloads = {"deploy/b", "Job/d"}});
  CHECK(chosen_in(subject) == Strings{"b", "d"});
  CHECK(input(subject, "workloads").size() == 4);
  CHECK(subject.limits.empty());
  CHECK(chosen_in(load_text(text, {.workloads = {"pdb/keep"}})) == Strings{"c"});
  CHECK(load_text(text).chosen.empty());
  CHECK(text_refusal(text, {.workloads = {"Deployment/z"}}).code == "unknown-object");
}

TEST_CASE("A subject can be loaded again from amended documents", "[kube][scale]") {
  const Subject subject = load_text(replicated("a", 1, avoiding("b")) + replicated("b", 1) + replicated("c", 1),
                                    {.workloads = {"deploy/c"}});
  const auto drop_first = [](std::vector<Field>& documents, bool /*of_event*/) { documents.erase(documents.begin()); };
  const Subject amended = subject.reload({drop_first});
  CHECK(input(amended, "apps").size() == 2);
  CHECK(chosen_in(amended) == Strings{"c"});
  CHECK(chosen_in(subject.reload({drop_first, {{.kind = "Deployment", .name = "b", .name_space = "default"}}})) ==
        Strings{"b"});
}

TEST_CASE("Only more than a million pod slots are refused", "[kube][scale]") {
  std::string many;
  for (int i = 0; i < 40; ++i) many += replicated(fmt::format("w{}", i), 2);
  CHECK(input(load_text(fleet(100) + many), "pods").size() == 80);
  CHECK(text_refusal(replicated("web", 1'000'001)).code == "too-many-pods");
}

}  // namespace kr::kube::testing::bundles
