#include "report/render/chart.hpp"

#include <algorithm>
#include <set>

namespace kr::drawing {
namespace {

constexpr std::int64_t kMostTicks = 6;

bool is_rate(const trace::Saved& saved) { return saved.kind == "rate" && saved.timeline.worst_case && saved.allowed; }

// The least of 1, 2, 5, 10, 20, ... that covers `most` in few enough ticks.
std::int64_t round_interval(std::int64_t most) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const std::int64_t factor : {1, 2, 5}) {
      if (power * factor >= (most + kMostTicks - 1) / kMostTicks) return power * factor;
    }
  }
}

Millis round_duration(Millis longest) {
  constexpr Millis kSecond = 1000;
  constexpr Millis kHour = 3600 * kSecond;
  if (longest <= kMostTicks * 10 * kSecond) return round_interval(longest);
  for (const Millis seconds : {15, 30, 60, 120, 300, 600, 900, 1800}) {
    if (seconds * kSecond * kMostTicks >= longest) return seconds * kSecond;
  }
  return round_interval((longest + kHour - 1) / kHour) * kHour;
}

std::string limit_label(std::int64_t limit) { return fmt::format("{} allowed", limit); }

struct Plot {
  Box area;
  Millis longest = 1;
  std::int64_t highest = 1;

  [[nodiscard]] Point at(Millis time, std::int64_t total) const {
    const auto share = [](std::int64_t part, std::int64_t whole, int pixels) {
      return static_cast<int>(static_cast<double>(std::clamp<std::int64_t>(part, 0, whole)) * pixels /
                              static_cast<double>(whole));
    };
    return {area.left + share(time, longest, area.width), area.bottom() - share(total, highest, area.height)};
  }
};

Plot draw_axes(Canvas& canvas, const std::vector<const Story*>& stories, const Box& frame) {
  Plot plot;
  for (const Story* story : stories) {
    const std::vector<Event> events = events_of(*story->saved);
    plot.longest = std::max(plot.longest, std::min(story->saved->window, kLongestDuration));
    plot.highest = std::max({plot.highest, *story->saved->allowed, events.empty() ? 0 : events.back().total});
  }
  plot.highest = std::min(plot.highest, kUnbounded);
  const std::int64_t interval = round_interval(plot.highest);
  plot.highest = (plot.highest / interval + 1) * interval;
  const int left = width_of(std::to_string(plot.highest), kAside.font) + 10;
  const int right = width_of(limit_label(plot.highest), kLabel.font) + 4;
  plot.area = {left, frame.top, frame.width - left - right, frame.height};
  for (std::int64_t total = 0; total <= plot.highest; total += interval) {
    const Point start = plot.at(0, total);
    canvas.line({start, plot.at(plot.longest, total)}, total == 0 ? "axis" : "grid");
    canvas.text({start.x - 8, start.y + 4}, std::to_string(total), "aside end");
  }
  for (Millis time = 0; time <= plot.longest; time += round_duration(plot.longest)) {
    const Point start = plot.at(time, 0);
    canvas.line({start, plot.at(time, plot.highest)}, time == 0 ? "axis" : "grid");
    canvas.text({start.x, start.y + 17}, format_duration(time), "aside middle");
  }
  return plot;
}

void draw_curve(Canvas& canvas, const Plot& plot, const trace::Saved& saved, const std::string& shade, bool alone) {
  constexpr size_t kMostDots = 70;
  const std::vector<Event> events = events_of(saved);
  const Point origin = plot.at(0, 0);
  if (events.empty()) return canvas.line({origin, plot.at(0, plot.highest)}, "curve " + shade, Tip::Arrow);
  std::string path = fmt::format("M{} {}", origin.x, origin.y);
  Point last = origin;
  for (const auto& [time, total] : events) {
    const Point next = plot.at(time, total);
    if (next.y != last.y) path += fmt::format("H{}V{}", next.x, next.y);
    last = next;
  }
  canvas.add(R"(<path class="curve {}" d="{}H{}"/>)", shade, path, plot.at(saved.window, 0).x);
  if (events.size() > kMostDots) return;
  for (const auto& [time, total] : events)
    canvas.dot(plot.at(time, total), 3, "event tinted " + (alone && total > saved.allowed ? "bad" : shade));
}

void draw_limits(Canvas& canvas, const Plot& plot, const std::vector<const Story*>& stories) {
  std::set<std::int64_t> limits;
  for (const Story* story : stories) limits.insert(*story->saved->allowed);
  for (const std::int64_t limit : limits) {
    const Point end = plot.at(plot.longest, limit);
    canvas.line({plot.at(0, limit), end}, "limit bad");
    canvas.text({end.x + 8, end.y + 4}, limit_label(limit), "label tinted bad");
  }
}

int draw_key(Canvas& canvas, const std::vector<const Story*>& stories, int top, int width) {
  constexpr int kIndent = 32;
  for (size_t index = 0; index < stories.size(); ++index) {
    const Story& story = *stories[index];
    Paragraphs words(width - kIndent);
    words.add(story.title, kStrong);
    words.add(story.summary, kAside, story.tone == Tone::Bad ? "bad tinted" : "");
    canvas.line({{0, top + 9}, {kIndent - 8, top + 9}}, "curve " + colour(index));
    canvas.text({kIndent, top}, words);
    top += words.height() + 6;
  }
  return top;
}

}  // namespace

std::vector<Event> events_of(const trace::Saved& saved) {
  std::vector<Event> events;
  if (!is_rate(saved) || saved.timeline.loop_start) return events;
  for (const trace::Step& step : saved.timeline.steps) {
    if (step.count > 0) events.push_back({step.time, std::ssize(events) + 1});
  }
  if (events.empty()) return events;
  const Millis first = events.front().time;
  const std::int64_t weight = *saved.timeline.worst_case / std::ssize(events);
  for (Event& event : events) event = {event.time - first, event.total * weight};
  return events;
}

bool are_of_one_rate(const std::vector<const Story*>& stories) {
  return std::ranges::all_of(stories, [&](const Story* story) {
    const trace::Saved& saved = *story->saved;
    return is_rate(saved) && saved.property == stories[0]->saved->property &&
           (saved.timeline.loop_start || !events_of(saved).empty());
  });
}

int draw_chart(Canvas& canvas, const std::vector<const Story*>& stories, int top, int width) {
  const bool alone = stories.size() == 1;
  canvas.add(R"(<g class="chart">)");
  Paragraphs caption(width);
  caption.add(fmt::format("{}: the count so far, in the busiest window", stories[0]->saved->property), kAside);
  canvas.text({0, top}, caption);
  const Plot plot = draw_axes(canvas, stories, {0, top + caption.height() + 12, width, alone ? 220 : 320});
  for (size_t index = 0; index < stories.size(); ++index)
    draw_curve(canvas, plot, *stories[index]->saved, colour(index), alone);
  draw_limits(canvas, plot, stories);
  int bottom = plot.area.bottom() + 35;
  canvas.text({plot.area.centre().x, bottom}, "time since the first", "aside middle");
  bottom = alone ? bottom + 8 : draw_key(canvas, stories, bottom + 12, width);
  canvas.add("</g>");
  return bottom;
}

}  // namespace kr::drawing
