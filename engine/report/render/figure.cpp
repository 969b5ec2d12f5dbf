#include "report/render/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"

namespace kr::drawing {
namespace {

void require_known_actors(const Request& request) {
  std::set<std::string> actors;
  for (const trace::Saved& saved : request.traces) {
    for (const trace::Step& step : saved.timeline.steps) actors.insert(step.actor);
  }
  for (const std::string& name : request.hidden) {
    if (std::ranges::any_of(actors, [&](const std::string& actor) { return is_named(actor, name); })) continue;
    refuse("unknown-actor", fmt::format("there is no actor '{}' to hide", name), {},
           suggest_or_list(name, {actors.begin(), actors.end()}, "actors"));
  }
}

}  // namespace

// Greedy, which is exact when one run is the other with steps added or cut short, as a replay is.
std::vector<Figure::Line> align(const std::vector<Story>& stories) {
  std::vector<std::map<std::string, std::set<size_t>>> rows_with_id(stories.size());
  for (size_t column = 0; column < stories.size(); ++column) {
    const Story& story = stories[column];
    for (size_t row = 0; row < story.rows.size(); ++row) {
      if (story.rows[row].kind == Row::Kind::Step) rows_with_id[column][story.step(story.rows[row]).id].insert(row);
    }
  }
  std::vector<Figure::Line> lines;
  std::vector<size_t> next(stories.size());
  const auto advance_to = [&](const std::vector<size_t>& ends) {
    while (next != ends) {
      Figure::Line& line = lines.emplace_back(stories.size());
      for (size_t column = 0; column < stories.size(); ++column) {
        if (next[column] < ends[column]) line[column] = next[column]++;
      }
    }
  };
  const Story& first = stories.front();
  for (size_t row = 0; row < first.rows.size(); ++row) {
    if (first.rows[row].kind != Row::Kind::Step) continue;
    std::vector<size_t> shared{row};
    for (size_t column = 1; column < stories.size(); ++column) {
      const std::set<size_t>& same = rows_with_id[column][first.step(first.rows[row]).id];
      if (const auto found = same.lower_bound(next[column]); found != same.end()) shared.push_back(*found);
    }
    if (shared.size() < stories.size()) continue;
    advance_to(shared);
    for (size_t& end : shared) ++end;
    advance_to(shared);
  }
  std::vector<size_t> ends(stories.size());
  std::ranges::transform(stories, ends.begin(), [](const Story& story) { return story.rows.size(); });
  advance_to(ends);
  return lines;
}

std::vector<const Story*> Figure::parts() const {
  std::vector<const Story*> all;
  if (start) all.push_back(&*start);
  for (const Story& story : stories) all.push_back(&story);
  return all;
}

std::string name_of(const Figure& figure) {
  std::vector<std::string> titles(figure.stories.size());
  std::ranges::transform(figure.stories, titles.begin(), &Story::title);
  return figure.title.empty() ? join(titles, " | ") : figure.title;
}

Figure compose(const Request& request, Detail detail) {
  if (request.brief) return compose_briefly(request, kBriefSteps);
  std::vector<Story> stories;
  stories.reserve(request.traces.size());
  for (const trace::Saved& saved : request.traces) stories.push_back(tell(saved, request.hidden, detail));
  return figure_of(request, std::move(stories));
}

Figure figure_of(const Request& request, std::vector<Story> stories) {
  const size_t count = request.traces.size();
  if (request.titles.size() > 1 && request.titles.size() != count) {
    refuse("usage",
           fmt::format("there are {} for {}", counted(request.titles.size(), "title"), counted(count, "trace")), {},
           "give one --title for all the traces, or one for each");
  }
  require_known_actors(request);
  Figure figure{.stories = std::move(stories)};
  for (size_t index = 0; index < count && request.titles.size() == count; ++index)
    figure.stories[index].title = request.titles[index];
  if (request.titles.size() == 1 && count > 1) figure.title = request.titles[0];
  figure.lines = align(figure.stories);
  return figure;
}

void require_one_trace(const Request& request, std::string_view format) {
  if (request.traces.size() == 1) return;
  refuse("usage", fmt::format("{} cannot set traces side by side", format), {},
         "render them one at a time, or as text, markdown, svg or html");
}

}  // namespace kr::drawing
