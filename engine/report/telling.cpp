#include "report/telling.hpp"

#include <set>

#include "driver/gate/questions.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string consequence_of(const gate::Finding& finding) {
  const trace::Timeline& run = finding.run();
  // A property that says nothing itself gets only the values that it reads.
  const bool is_bare = run.outcome.empty() || run.outcome.starts_with("At the end");
  const std::string outcome =
      is_bare ? fmt::format("{} is violated. {}", finding.property.name, run.outcome) : run.outcome;
  return run.worst_case ? fmt::format("{} The {}.", outcome, gist(finding.property, false)) : outcome;
}

// One run that goes well shows that it is not certain. No number of runs shows that it is.
std::string likelihood_of(const trace::Timeline& run) {
  constexpr int kEnoughRuns = 4;
  const Odds& odds = run.advice.odds;
  const auto stale = std::ranges::find_if(run.steps, [](const trace::Step& step) { return !step.stale.empty(); });
  if (run.steps.empty()) return "always";
  if (!odds.can_go_well) {
    return odds.failed >= kEnoughRuns ? fmt::format("always, as far as {} random runs show", odds.failed)
                                      : "in some orders of events, and perhaps in all";
  }
  return stale == run.steps.end() ? "only in a race, as it depends on the order of events or on where the pods land"
                                  : fmt::format("only in a race, in which {} acts on a stale cache (step {})",
                                                stale->actor, stale - run.steps.begin() + 1);
}

void add_echoes(const gate::Finding& finding, const std::vector<const gate::Finding*>& echoes,
                std::vector<Fact>& facts) {
  constexpr size_t kMost = 3;
  std::set<std::string> told{finding.property.name + gate::reference_to(finding.object.value_or(Origin{}))};
  std::vector<std::string> others;
  for (const gate::Finding* echo : echoes) {
    // That an app never settles adds nothing to what has been said of it.
    const bool is_implied =
        echo->property.name == "replicas_converge" && gate::is_same_object(echo->object, finding.object);
    if (told.insert(echo->property.name + gate::reference_to(echo->object.value_or(Origin{}))).second && !is_implied)
      others.push_back(gate::without_places(consequence_of(*echo)));
  }
  if (others.size() > kMost) {
    others[kMost] = fmt::format("And {} more.", others.size() - kMost);
    others.resize(kMost + 1);
  }
  if (!others.empty()) facts.push_back({"With it", join(others, " ")});
}

// Those in which the apps come up, before an event that waits for them.
size_t preliminary_steps(const trace::Timeline& run) {
  constexpr size_t kFewest = 20;
  const auto is_an_event = [](const trace::Step& step) { return step.actor == "user" || step.actor == "drain"; };
  const size_t first = std::ranges::find_if(run.steps, is_an_event) - run.steps.begin();
  return first >= kFewest && first < std::min(run.steps.size(), run.loop_start.value_or(SIZE_MAX)) ? first : 0;
}

}  // namespace

std::string Telling::text() const {
  Page page;
  page.line("{}", consequence);
  add_facts(page, facts);
  return page.text + timeline;
}

Telling tell(const gate::Finding& finding, const std::vector<const gate::Finding*>& echoes, const std::string& word,
             bool verbose) {
  const trace::Timeline& run = finding.run();
  Telling telling{consequence_of(finding)};
  if (!run.objects.empty() || !run.occasion.empty()) {
    telling.facts.push_back(
        {"", fmt::format("{} {}.", run.occasion.empty() ? "It happens" : capitalised(run.occasion) + ", it happens",
                         likelihood_of(run))});
  }
  add_echoes(finding, echoes, telling.facts);
  std::ranges::move(advice_in(run, verbose), std::back_inserter(telling.facts));

  Page page;
  if (finding.property.name == gate::kUpdateIsAccepted) {
    page.line("{} {}", word, finding.property.name);
  } else {
    page.line("{} {}   {}", word, finding.property.name, warranted_gist(finding.property, run));
    add_steps(page, run, verbose ? 0 : preliminary_steps(run));
  }
  std::set<std::string> named{finding.property.name};
  for (const gate::Finding* echo : echoes) {
    if (named.insert(echo->property.name).second) page.line("{} {}   for the same cause", word, echo->property.name);
  }
  telling.timeline = page.text;
  return telling;
}

std::string in_one_line(const gate::Finding& finding) {
  const std::string& occasion = finding.run().occasion;
  return (occasion.empty() ? "" : capitalised(occasion) + ": ") + gate::without_places(consequence_of(finding));
}

}  // namespace kr::report
