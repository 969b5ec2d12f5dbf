#include "base/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kr {
namespace {

struct Unit {
  std::string_view suffix;
  Millis length;
};
constexpr std::array<Unit, 4> kUnits{{{"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}}};

std::string_view take(std::string_view& text, size_t length) {
  const std::string_view head = text.substr(0, length);
  text.remove_prefix(head.size());
  return head;
}

}  // namespace

std::optional<Millis> parse_duration(std::string_view text) {
  constexpr std::string_view kNumeric = "0123456789.";
  if (text == "unbounded") return kUnbounded;
  if (text.empty()) return {};
  double total = 0;
  while (!text.empty()) {
    const std::string_view digits = take(text, text.find_first_not_of(kNumeric));
    const auto* unit = std::ranges::find(kUnits, take(text, text.find_first_of(kNumeric)), &Unit::suffix);
    double count = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), count);
    if (unit == kUnits.end() || failure != std::errc{} || end != digits.end()) return {};
    total += count * static_cast<double>(unit->length);
  }
  if (total > static_cast<double>(kLongestDuration) || std::abs(total - std::round(total)) > 1e-6) return {};
  return std::llround(total);
}

std::string format_duration(Millis duration) {
  if (duration >= kUnbounded) return "unbounded";
  if (duration == 0) return "0s";
  if (duration < 0) return "-" + format_duration(-duration);
  std::string text;
  for (const Unit& unit : kUnits) {
    if (duration >= unit.length) text += fmt::format("{}{}", duration / unit.length, unit.suffix);
    duration %= unit.length;
  }
  return text;
}

std::string format_release(std::int64_t release) { return fmt::format("{}.{}", release / 1000, release % 1000); }

}  // namespace kr
