// The search-guided method by itself, so that no other can decide in its place.
#include "proof/reach/guided.hpp"

#include "check/check.hpp"
#include "plain/generator.hpp"
#include "plain/printer.hpp"
#include "proof/prove/edition.hpp"
#include "reach/asking.hpp"
#include "support/seeds.hpp"

namespace kr::reach {
namespace {

constexpr std::uint64_t kPlenty = 1'000'000;

Answer guided_answer(Question question, Guide& guide) {
  constexpr Millis kTime = 60'000;
  Budget budget;
  Guided guided(std::move(question), guide, budget);
  // The first turn may go on a borrowed fence.
  for (int turn = 0; turn < 2; ++turn) {
    if (std::optional<Answer> run = guided.list(kTime)) return *run;
    if (std::optional<Answer> proof = guided.prove(kTime, kTime)) return *proof;
  }
  return {};
}

Answer guided_answer(Question question, std::vector<core::Int> unknowns = {}) {
  Guide guide{std::move(unknowns), kPlenty, 1};
  return guided_answer(std::move(question), guide);
}

TEST_CASE("reach: the search guides a proof that rests on timing, to the millisecond") {
  const auto with_delay = [](const std::string& delay) {
    return guided_answer(
        question_about(reference_model("taint_delay"), "no_pod_on_deleted_node", {.settings = {{"delay", {delay}}}}));
  };
  CHECK(with_delay("4001ms").kind == Answer::Kind::Unreachable);
  const Answer answer = with_delay("4s");
  CHECK(answer.kind == Answer::Kind::Reachable);
  CHECK(answer.goal == kViolation);
  CHECK(answer.run.actions.size() == 7);
}

TEST_CASE("reach: the states for one value guide a proof for all, or none") {
  const std::string text = R"(
param most: 1..1000000 = 3
var n: 0..1000000
var asked: bool
var told: bool
controller c {
  action grow when n < most { n += 1 }
  action ask { asked = true }
  action tell when asked && n <= most { told = true }
}
invariant in_order { !told || asked }
invariant small { n < 900000 }
)";
  const Variation open{.unknowns = {"most"}};
  CHECK(guided_answer(question_about(text, "in_order", open), {3}).kind == Answer::Kind::Unreachable);
  CHECK(guided_answer(question_about(text, "small", open), {3}).kind == Answer::Kind::Unknown);
  CHECK(guided_answer(question_about(text, "small")).kind == Answer::Kind::Unreachable);
}

TEST_CASE("reach: too many states guide nothing") {
  Guide guide{.most_states = 100};
  const std::string text =
      "var n: 0..999\ncontroller c { action up when n < 500 { n += 1 } }\ninvariant low { n < 600 }";
  CHECK(guided_answer(question_about(text, "low"), guide).kind == Answer::Kind::Unknown);
}

// All of a model's invariants share a guide, and so borrow each other's fences.
void compare_guided(const std::string& text, bool reduce, std::map<Answer::Kind, int>& tally) {
  const core::Model model = compile::compile(syntax::parse_program("random.kr", text), {}, {}, {});
  check::Options options{.reduce = false, .search = {.threads = 1}, .coverage = true};
  for (const core::Property& property : model.properties) {
    if (property.kind == core::PropertyKind::Invariant) options.properties.push_back(property.name);
  }
  if (options.properties.empty()) return;
  Budget budget;
  const check::Result checked = check::check(model, options, budget);
  const prove::Edition edition(model, options.properties);
  Guide guide{.most_states = kPlenty, .threads = 1};
  for (size_t index = 0; index < checked.properties.size(); ++index) {
    const check::PropertyResult& property = checked.properties[index];
    if (property.verdict == check::Verdict::Inconclusive) continue;
    std::vector<check::Purpose> violations;
    std::ranges::copy_if(edition.purposes(), std::back_inserter(violations), [&](const check::Purpose& purpose) {
      return purpose.kind == check::Purpose::Kind::Violation && purpose.property == index;
    });
    Question question = edition.question(violations, {});
    question.reduce = reduce;
    const Answer::Kind kind = guided_answer(std::move(question), guide).kind;
    INFO(property.name);
    CHECK(kind == (property.verdict == check::Verdict::Holds ? Answer::Kind::Unreachable : Answer::Kind::Reachable));
    ++tally[kind];
  }
}

TEST_CASE("reach: the guided method decides random models as check does", "[random]") {
  const plain::Family family = GENERATE(plain::Family::Untimed, plain::Family::Timed);
  const std::uint32_t first = support::first_seed();
  const std::uint32_t count = support::model_count(20);
  std::map<Answer::Kind, int> tally;
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    const std::string text = plain::print(plain::generate(seed, family).model);
    INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1\n" << text);
    compare_guided(text, seed % 4 != 0, tally);
  }
  if (count < 20) return;
  CHECK(tally[Answer::Kind::Unreachable] > 0);
  CHECK(tally[Answer::Kind::Reachable] > 0);
}

}  // namespace
}  // namespace kr::reach
