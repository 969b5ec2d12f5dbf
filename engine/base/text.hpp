// Small pieces of wording that messages and reports share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kr {

using Words = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

// "did you mean 'x'?" for the nearest candidate, or nothing if none is near.
std::string suggest(std::string_view name, const std::vector<std::string>& candidates);

// The suggestion if there is one, and otherwise the candidates: "the variants are a, b".
std::string suggest_or_list(std::string_view name, const std::vector<std::string>& candidates, std::string_view plural);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// The same, but a long list ends with "and 12 more".
std::string abridged(const std::vector<std::string>& parts, std::string_view separator = ", ");

// "1 step", "49,711 states".
std::string counted(std::uint64_t count, std::string_view singular);

// Valid UTF-8 on one line, with no control characters: users' text cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace kr
