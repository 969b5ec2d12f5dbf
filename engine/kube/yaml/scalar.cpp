#include "kube/yaml/scalar.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

namespace kr::kube::yaml {
namespace {

constexpr std::array<std::string_view, 4> kNulls{"~", "null", "Null", "NULL"};
constexpr std::array<std::string_view, 11> kTrue{"true", "True", "TRUE", "yes", "Yes", "YES",
                                                 "on",   "On",   "ON",   "y",   "Y"};
constexpr std::array<std::string_view, 11> kFalse{"false", "False", "FALSE", "no", "No", "NO",
                                                  "off",   "Off",   "OFF",   "n",  "N"};
constexpr std::array<std::string_view, 3> kInfinities{".inf", ".Inf", ".INF"};
constexpr std::array<std::string_view, 3> kNotNumbers{".nan", ".NaN", ".NAN"};

bool is_among(std::string_view word, const auto& words) { return std::ranges::find(words, word) != words.end(); }

// Takes off the letter of 0x, 0o or 0b. Any other leading zero means octal too.
int take_base(std::string_view& digits) {
  constexpr std::string_view kLetters = "xXoObB";
  constexpr std::array kBases{16, 8, 2};
  if (digits.size() < 2 || digits[0] != '0') return 10;
  const size_t letter = kLetters.find(digits[1]);
  if (letter == std::string_view::npos) return 8;
  digits.remove_prefix(2);
  return kBases.at(letter / 2);
}

std::optional<Resolved> resolve_integer(std::string_view digits, bool negative) {
  const int base = take_base(digits);
  std::uint64_t size = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), size, base);
  if (failure != std::errc{} || end != digits.end()) return {};
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (size <= kLargest + (negative ? 1 : 0)) return static_cast<std::int64_t>(negative ? 0 - size : size);
  if (negative) return {};
  return static_cast<double>(size);
}

std::optional<Resolved> resolve_float(std::string_view digits, bool negative) {
  if (digits.empty() || digits.find_first_of(".0123456789") != 0) return {};
  double size = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), size);
  if (end != digits.end()) return {};
  // Go takes a number that is too small for zero, and one that is too large for no number.
  if (failure != std::errc{} && std::isinf(std::strtod(std::string(digits).c_str(), nullptr))) return {};
  return negative ? -size : size;
}

Resolved resolve_number(std::string_view word) {
  const bool negative = word.starts_with('-');
  const size_t sign = negative || word.starts_with('+') ? 1 : 0;
  if (is_among(word.substr(sign), kInfinities)) return negative ? -HUGE_VAL : HUGE_VAL;
  if (is_among(word, kNotNumbers)) return std::nan("");
  if (word.starts_with("._")) return word;
  std::string digits(word.substr(sign));
  std::erase(digits, '_');
  if (const std::optional<Resolved> integer = resolve_integer(digits, negative)) return *integer;
  return resolve_float(digits, negative).value_or(word);
}

}  // namespace

Resolved resolve(std::string_view word) {
  constexpr size_t kLongestKeyword = 5;
  if (word.empty()) return nullptr;
  if (const char first = word[0]; (first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.') {
    return resolve_number(word);
  }
  if (word.size() > kLongestKeyword) return word;
  if (is_among(word, kNulls)) return nullptr;
  if (is_among(word, kTrue)) return true;
  if (is_among(word, kFalse)) return false;
  return word;
}

Type type_of(const Resolved& resolved) {
  if (std::holds_alternative<std::string_view>(resolved)) return Type::Text;
  if (std::holds_alternative<std::nullptr_t>(resolved)) return Type::Null;
  if (std::holds_alternative<bool>(resolved)) return Type::Boolean;
  return whole_number(resolved) ? Type::Integer : Type::Float;
}

std::optional<std::int64_t> whole_number(const Resolved& resolved) {
  if (const auto* integer = std::get_if<std::int64_t>(&resolved)) return *integer;
  const auto* number = std::get_if<double>(&resolved);
  if (number == nullptr || std::trunc(*number) != *number || std::abs(*number) >= 0x1p63) return {};
  return static_cast<std::int64_t>(*number);
}

}  // namespace kr::kube::yaml
