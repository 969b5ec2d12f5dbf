#include "kube/objects/workloads/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <boost/algorithm/string/case_conv.hpp>
#include <chrono>
#include <iterator>
#include <sstream>

#include "base/text.hpp"

namespace kr::kube {
namespace {

constexpr Millis kMinute = 60 * kSecond;
constexpr Millis kHour = 60 * kMinute;
constexpr Millis kDay = 24 * kHour;

struct Column {
  std::string_view title;
  std::int64_t least;
  std::int64_t most;
  std::string_view names{};  // Of the values from `least` on.
};

constexpr Column kMinutes{"minute", 0, 59};
constexpr Column kHours{"hour", 0, 23};
constexpr Column kDaysOfMonth{"day of the month", 1, 31};
constexpr Column kMonths{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"};
constexpr Column kDaysOfWeek{"day of the week", 0, 6, "sun mon tue wed thu fri sat"};

struct Shorthand {
  std::string_view name;
  std::string_view columns;
};

constexpr std::array<Shorthand, 7> kShorthands{{{"@hourly", "0 * * * *"},
                                                {"@daily", "0 0 * * *"},
                                                {"@midnight", "0 0 * * *"},
                                                {"@weekly", "0 0 * * 0"},
                                                {"@monthly", "0 0 1 * *"},
                                                {"@yearly", "0 0 1 1 *"},
                                                {"@annually", "0 0 1 1 *"}}};

struct Selection {
  std::bitset<60> values;
  bool wildcard = false;  // Written with * or ?, and no step above 1.
};

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

[[noreturn]] void refuse_schedule(const Field& field, std::string_view problem) {
  field.fail("bad-schedule", problem,
             "a schedule is five fields (minute, hour, day of the month, month, day of the week) as in "
             "'*/15 9-17 * * mon-fri', or @hourly, @daily, @weekly, @monthly, @yearly or '@every 90m'");
}

std::int64_t column_value(const std::string& text, const Column& column, const Field& field) {
  const std::vector<std::string> names = words_of(column.names);
  const auto named = std::ranges::find(names, boost::to_lower_copy(text));
  if (named != names.end()) return column.least + (named - names.begin());
  const std::optional<std::int64_t> value = parse_integer(text);
  if (!value || *value < column.least || *value > column.most) {
    const std::string by_name = names.empty() ? "" : fmt::format(" or {} to {}", names.front(), names.back());
    refuse_schedule(field, fmt::format("has '{}' for the {}, which must be from {} to {}{}", text, column.title,
                                       column.least, column.most, by_name));
  }
  return *value;
}

// "*", "A" or "A-B", and perhaps "/STEP". With a step, "A" runs to the end of the column.
void select_range(const std::string& text, const Column& column, const Field& field, Selection& selection) {
  const size_t slash = text.find('/');
  const bool has_step = slash != std::string::npos;
  const std::int64_t step = has_step ? parse_integer(text.substr(slash + 1)).value_or(0) : 1;
  if (step < 1) refuse_schedule(field, fmt::format("has '{}', whose step must be a whole number above 0", text));

  const std::string range = text.substr(0, slash);
  const size_t dash = range.find('-');
  const std::string start = range.substr(0, dash);
  std::int64_t first = column.least;
  std::int64_t last = column.most;
  if (start == "*" || start == "?") {
    selection.wildcard |= step == 1;
  } else {
    first = column_value(start, column, field);
    if (dash != std::string::npos) {
      last = column_value(range.substr(dash + 1), column, field);
    } else if (!has_step) {
      last = first;
    }
  }
  if (first > last) refuse_schedule(field, fmt::format("has the range '{}', which ends before it starts", range));
  for (std::int64_t value = first; value <= last; ++value) {
    if ((value - first) % step == 0) selection.values.set(value);
  }
}

Selection read_column(const std::string& text, const Column& column, const Field& field) {
  Selection selection;
  std::istringstream ranges(text);
  for (std::string range; std::getline(ranges, range, ',');) {
    if (!range.empty()) select_range(range, column, field, selection);
  }
  return selection;
}

std::vector<Millis> times_of_day(const Selection& minutes, const Selection& hours) {
  std::vector<Millis> times;
  for (Millis time = 0; time < kDay; time += kMinute) {
    if (hours.values[time / kHour] && minutes.values[time % kHour / kMinute]) times.push_back(time);
  }
  return times;
}

// Until 2100 the calendar repeats every 28 years, so two such cycles have every gap.
std::vector<Millis> firing_days(const Selection& days, const Selection& months, const Selection& weekdays) {
  namespace chrono = std::chrono;
  constexpr chrono::sys_days kFirst = chrono::year(2001) / 1 / 1;
  constexpr chrono::sys_days kEnd = chrono::year(2001 + 2 * 28) / 1 / 1;
  std::vector<Millis> starts;
  for (chrono::sys_days day = kFirst; day < kEnd; day += chrono::days(1)) {
    const chrono::year_month_day date(day);
    const bool by_date = days.values[static_cast<unsigned>(date.day())];
    const bool by_weekday = weekdays.values[chrono::weekday(day).c_encoding()];
    // As in every cron: if both kinds of day are restricted, either will do.
    const bool fires = days.wildcard || weekdays.wildcard ? by_date && by_weekday : by_date || by_weekday;
    if (fires && months.values[static_cast<unsigned>(date.month())]) starts.push_back((day - kFirst).count() * kDay);
  }
  return starts;
}

Schedule read_columns(std::string_view text, const Field& field) {
  const std::vector<std::string> words = words_of(text);
  if (words.size() != 5) refuse_schedule(field, fmt::format("has {}, and must have 5", counted(words.size(), "field")));
  const std::vector<Millis> times =
      times_of_day(read_column(words[0], kMinutes, field), read_column(words[1], kHours, field));
  const std::vector<Millis> days =
      firing_days(read_column(words[2], kDaysOfMonth, field), read_column(words[3], kMonths, field),
                  read_column(words[4], kDaysOfWeek, field));
  if (times.empty() || days.empty()) return {.shortest_gap = kDay, .longest_gap = kDay, .fires = false};

  std::vector<Millis> gaps;
  for (size_t i = 1; i < times.size(); ++i) gaps.push_back(times[i] - times[i - 1]);
  for (size_t i = 1; i < days.size(); ++i) gaps.push_back(days[i] + times.front() - days[i - 1] - times.back());
  return {std::ranges::min(gaps), std::ranges::max(gaps)};
}

Schedule read_without_zone(std::string_view text, const Field& field) {
  constexpr std::string_view kEvery = "@every ";
  if (text.starts_with(kEvery)) {
    const std::optional<Millis> period = parse_go_duration(text.substr(kEvery.size()));
    if (!period) refuse_schedule(field, "must have a duration such as 90s or 1h30m after @every");
    const Millis gap = std::max(*period / kSecond, Millis{1}) * kSecond;  // The parser counts whole seconds.
    return {gap, gap};
  }
  if (!text.starts_with('@')) return read_columns(text, field);
  const auto* shorthand = std::ranges::find(kShorthands, text, &Shorthand::name);
  if (shorthand == kShorthands.end()) refuse_schedule(field, fmt::format("cannot be '{}'", text));
  return read_columns(shorthand->columns, field);
}

}  // namespace

Schedule read_schedule(const Field& field) {
  const std::string text = field.required().text();
  if (!text.starts_with("TZ=") && !text.starts_with("CRON_TZ=")) return read_without_zone(text, field);
  std::vector<std::string> words = words_of(text);
  const std::string zone = words.front().substr(text.find('=') + 1);
  words.erase(words.begin());
  Schedule schedule = read_without_zone(join(words, " "), field);
  schedule.time_zone = zone;
  return schedule;
}

}  // namespace kr::kube
