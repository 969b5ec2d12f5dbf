// An abstraction has every run of its model, so it can refute nothing that really happened.
#include "runs/conform/refute.hpp"

#include <random>

#include "conform/recording.hpp"
#include "kube/history/question.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "runs/conform/abstraction.hpp"
#include "runs/conform/search.hpp"

namespace conforming {
namespace {

using kr::conform::Search;

TEST_CASE("whatever an abstraction forgets, it explains a true history", "[conform]") {
  const std::string name = GENERATE("7-restart-limit2", "6-max1", "1-job-limit2");
  const std::string folder = kRecordings + name;
  std::vector<std::string> paths;
  for (const auto& [kind, events] : Recording(name).events)
    paths.push_back(std::filesystem::path(folder) / (kind + ".json"));
  const kr::Files files;
  const kr::kube::Request request{.targets = {folder + "/bundle.yaml"}, .faults = {"container-crash"}};
  const kr::kube::history::History history = kr::kube::history::read_history(paths, files);
  const auto question = kr::kube::history::pose(kr::kube::read_recipes(request, files).front(), history, 3);
  const kr::kube::Subject& subject = question.subject;
  const kr::syntax::Program program = kr::syntax::load_program(subject.models, files);
  kr::Budget budget;
  const kr::conform::Problem problem(kr::compile::compile(program, subject.settings, inputs_of(subject)),
                                     question.observations, budget);

  std::mt19937 random(1);
  int explained = 0;
  for (int round = 0; round < 12; ++round) {
    std::vector<bool> kept(problem.model.slots.size());
    std::generate(kept.begin(), kept.end(), [&] { return random() % 12 < static_cast<unsigned>(round); });
    for (const int slot : problem.followed_slots()) kept[slot] = true;
    const auto abstraction = kr::conform::abstract(problem, problem.stages.size() - 1, kept, budget);
    if (!abstraction) continue;
    const Search::End end = Search(abstraction->problem, budget).go_on(20'000);
    CHECK(end != Search::End::Exhausted);
    explained += end == Search::End::Found ? 1 : 0;
  }
  CHECK(explained >= 4);
  CHECK_FALSE(kr::conform::refute(problem, problem.stages.size() - 1, 20'000, budget).holds);
}

}  // namespace
}  // namespace conforming
