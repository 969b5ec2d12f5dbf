// Durations and releases, as people write them and as the engine counts them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kr {

using Millis = std::int64_t;
constexpr Millis kUnbounded = Millis{1} << 60;
constexpr Millis kSecond = 1000;
constexpr Millis kLongestDuration = Millis{1} << 45;  // About 1,100 years; sums of these stay far below kUnbounded.

// "250ms", "5s", "1m30s", "1.5h" or "unbounded". Nothing unless it comes to whole milliseconds.
std::optional<Millis> parse_duration(std::string_view text);
std::string format_duration(Millis duration);

// A release such as 1.26, as a number that orders releases.
constexpr std::int64_t release(std::int64_t major, std::int64_t minor) { return major * 1000 + minor; }
std::string format_release(std::int64_t release);

}  // namespace kr
