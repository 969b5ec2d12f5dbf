#include "kube/objects/release.hpp"

#include <fmt/core.h>

#include "kube/yaml/field.hpp"

namespace kr::kube {

std::optional<std::int64_t> parse_release(std::string_view text) {
  constexpr std::int64_t kLargestMinor = 999;
  if (text.starts_with('v')) text.remove_prefix(1);
  if (!text.starts_with("1.")) return {};
  text = text.substr(0, text.find_first_of("-+")).substr(2);
  const size_t dot = text.find('.');
  if (dot != std::string_view::npos && !parse_integer(text.substr(dot + 1))) return {};
  const std::optional<std::int64_t> minor = parse_integer(text.substr(0, dot));
  if (!minor || *minor > kLargestMinor) return {};
  return release(1, *minor);
}

std::optional<std::int64_t> parse_patch(std::string_view text) {
  text = text.substr(0, text.find_first_of("-+"));
  if (!parse_release(text) || text.find('.') == text.rfind('.')) return {};
  return parse_integer(text.substr(text.rfind('.') + 1));
}

std::int64_t require_release(std::string_view text, std::string_view what, const Span& span) {
  const std::optional<std::int64_t> parsed = parse_release(text);
  if (!parsed || *parsed < kOldestRelease || *parsed > kNewestRelease) {
    refuse("bad-release",
           fmt::format("{} must be a release from {} to {}, not '{}'", what, format_release(kOldestRelease),
                       format_release(kNewestRelease), text),
           span);
  }
  return *parsed;
}

}  // namespace kr::kube
