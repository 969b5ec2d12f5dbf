#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "base/direction.hpp"

namespace kr {
namespace {

// Two letters that have changed places count as one slip.
size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> last = row;
  for (size_t at = 0; at < from.size(); ++at) {
    const std::vector<size_t> before_last = std::exchange(last, row);
    ++row[0];
    for (size_t i = 1; i < row.size(); ++i) {
      row[i] = std::min({last[i - 1] + (same(from[at], to[i - 1]) ? 0 : 1), last[i] + 1, row[i - 1] + 1});
      if (at > 0 && i > 1 && same(from[at], to[i - 2]) && same(from[at - 1], to[i - 1]))
        row[i] = std::min(row[i], before_last[i - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr size_t kLongestName = 200;
  if (name.size() > kLongestName) return {};
  // Of two that are equally near, one that starts in the same case wins.
  std::pair least{std::max<size_t>(name.size() > 3 ? 2 : 1, name.size() / 3) + 1, false};
  std::string hint;
  for (const std::string& candidate : candidates) {
    const std::pair distance{edit_distance(name, candidate), !name.starts_with(candidate.substr(0, 1))};
    if (distance < least && candidate != name) {
      least = distance;
      hint = fmt::format("did you mean '{}'?", candidate);
    }
  }
  return hint;
}

std::string suggest_or_list(std::string_view name, const std::vector<std::string>& candidates,
                            std::string_view plural) {
  if (std::string hint = suggest(name, candidates); !hint.empty()) return hint;
  if (candidates.empty()) return fmt::format("there are no {}", plural);
  return fmt::format("the {} are {}", plural, join(candidates));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string abridged(const std::vector<std::string>& parts, std::string_view separator) {
  constexpr size_t kShown = 7;
  if (parts.size() <= kShown + 1) return join(parts, separator);
  return fmt::format("{} and {} more", fmt::join(parts.begin(), parts.begin() + kShown, separator),
                     parts.size() - kShown);
}

std::string counted(std::uint64_t count, std::string_view singular) {
  return fmt::format("{} {}{}", fmt::group_digits(count), singular, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::u32string characters = utf8::utf8to32(utf8::replace_invalid(text));
  std::ranges::replace_if(
      characters, [](char32_t c) { return c < U' ' || (c >= 0x7F && c < 0xA0); }, U' ');
  return with_directions_escaped(utf8::utf32to8(characters));
}

}  // namespace kr
