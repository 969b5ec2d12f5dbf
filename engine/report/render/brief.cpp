// Which steps each story of a brief figure keeps, and where their common start ends.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/render/figure.hpp"

namespace kr::drawing {
namespace {

using trace::Saved;

bool is_same_step(const trace::Step& a, const trace::Step& b) {
  return std::tie(a.id, a.time, a.text, a.stale, a.count) == std::tie(b.id, b.time, b.text, b.stale, b.count);
}

// It ends before any loop or wait, and before the step that decides a run, as these are each story's own.
size_t common_steps(const std::vector<Saved>& traces) {
  const std::vector<trace::Step>& first = traces.front().timeline.steps;
  size_t common = traces.size() > 1 ? first.size() : 0;
  for (const Saved& saved : traces) {
    const trace::Timeline& timeline = saved.timeline;
    const size_t all = timeline.steps.size();
    common = std::min(common, timeline.loop_start.value_or(saved.refused || all == 0 ? all : all - 1));
    if (timeline.waiting_from > 0 && timeline.waiting_from != traces.front().timeline.waiting_from)
      common = std::min(common, *timeline.waiting_from - 1);
    size_t same = 0;
    while (same < common && is_same_step(first[same], timeline.steps[same])) ++same;
    common = same;
  }
  return common;
}

std::vector<bool> not_hidden(const Saved& saved, const std::vector<std::string>& hidden) {
  std::vector<bool> eligible;
  for (const trace::Step& step : saved.timeline.steps)
    eligible.push_back(
        std::ranges::none_of(hidden, [&](const std::string& name) { return is_named(step.actor, name); }));
  return eligible;
}

// A run that claims nothing has no failure to go by. Beside one that has, it folds what that one does.
void follow_lead(const Saved& lead, const Essence& of_lead, const Saved& saved, std::vector<bool>& eligible) {
  std::set<std::string> folded;
  const std::vector<trace::Step>& steps = lead.timeline.steps;
  for (const trace::Step& step : steps) folded.insert(step.id);
  for (size_t index = 0; index < steps.size(); ++index) {
    if (of_lead.kept[index]) folded.erase(steps[index].id);
  }
  for (size_t index = 0; index < eligible.size(); ++index) {
    if (folded.contains(saved.timeline.steps[index].id)) eligible[index] = false;
  }
}

}  // namespace

Figure compose_briefly(const Request& request, size_t most_steps) {
  const std::vector<Saved>& traces = request.traces;
  const auto claims = [](const Saved& saved) { return saved.role != Saved::Role::Run; };
  const auto claimant = std::ranges::find_if(traces, claims);
  const Saved& lead = claimant == traces.end() ? traces.front() : *claimant;
  const Essence of_lead = essence_of(lead, not_hidden(lead, request.hidden), most_steps);
  const size_t common = common_steps(traces);

  std::vector<Essence> essences;
  std::vector<bool> kept_in_common(common);
  for (const Saved& saved : traces) {
    std::vector<bool> eligible = not_hidden(saved, request.hidden);
    const bool follows = &saved != &lead && !claims(saved);
    if (follows) {
      follow_lead(lead, of_lead, saved, eligible);
      std::fill_n(eligible.begin(), common, false);
    }
    essences.push_back(essence_of(saved, eligible, most_steps));
    for (size_t index = 0; index < common; ++index)
      kept_in_common[index] = kept_in_common[index] || essences.back().kept[index];
  }
  std::vector<Story> stories;
  for (size_t index = 0; index < traces.size(); ++index) {
    std::copy(kept_in_common.begin(), kept_in_common.end(), essences[index].kept.begin());
    stories.push_back(tell_briefly(traces[index], essences[index], common, traces[index].timeline.steps.size()));
  }
  Figure figure = figure_of(request, std::move(stories));
  if (common == 0) return figure;
  figure.start = tell_briefly(lead, essences[&lead - traces.data()], 0, common);
  std::erase_if(figure.start->rows, [](const Row& row) { return row.kind == Row::Kind::Refused; });
  figure.start->title =
      traces.size() == 2 ? "Both runs start alike" : fmt::format("All {} runs start alike", traces.size());
  figure.start->description.clear();
  return figure;
}

}  // namespace kr::drawing
