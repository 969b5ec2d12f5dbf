#include "kube/objects/quantity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>

#include "kube/scenario/subject.hpp"

namespace kr::kube {
namespace {

struct Scale {
  std::string_view suffix;
  int power_of_ten = 0;
  int power_of_two = 0;
};

std::optional<Scale> parse_scale(std::string_view suffix) {
  constexpr std::array<Scale, 16> kScales{{{"", 0, 0},
                                           {"n", -9, 0},
                                           {"u", -6, 0},
                                           {"m", -3, 0},
                                           {"k", 3, 0},
                                           {"M", 6, 0},
                                           {"G", 9, 0},
                                           {"T", 12, 0},
                                           {"P", 15, 0},
                                           {"E", 18, 0},
                                           {"Ki", 0, 10},
                                           {"Mi", 0, 20},
                                           {"Gi", 0, 30},
                                           {"Ti", 0, 40},
                                           {"Pi", 0, 50},
                                           {"Ei", 0, 60}}};
  constexpr std::int64_t kLargestExponent = 1000;
  if (const auto* scale = std::ranges::find(kScales, suffix, &Scale::suffix); scale != kScales.end()) return *scale;
  if (!suffix.starts_with('e') && !suffix.starts_with('E')) return {};
  const std::optional<std::int64_t> exponent = parse_integer(suffix.substr(1));
  if (!exponent || *exponent > kLargestExponent || *exponent < -kLargestExponent) return {};
  return Scale{suffix, static_cast<int>(*exponent), 0};
}

void double_decimal(std::string& digits) {
  int carry = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {  // NOLINT(modernize-loop-convert): no views.
    const int twice = (*digit - '0') * 2 + carry;
    *digit = static_cast<char>('0' + twice % 10);
    carry = twice / 10;
  }
  if (carry > 0) digits.insert(0, "1");
}

}  // namespace

// Works on decimal digits: in floating point, 0.07 * 100 rounds up to 8.
std::optional<std::int64_t> parse_quantity(std::string_view text, int decimals) {
  constexpr size_t kLongestQuantity = 100;
  if (text.size() > kLongestQuantity) return {};
  if (text.starts_with('+')) text.remove_prefix(1);
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  const std::optional<Scale> scale = parse_scale(text.substr(digits.size()));
  if (!scale) return {};
  int exponent = scale->power_of_ten + decimals;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<int>(digits.size() - point);
  }
  if (digits.empty() || digits.find('.') != std::string::npos) return {};

  for (int i = 0; i < scale->power_of_two; ++i) double_decimal(digits);
  digits.append(static_cast<size_t>(std::max(exponent, 0)), '0');
  const size_t whole_digits = digits.size() - std::min(digits.size(), static_cast<size_t>(std::max(-exponent, 0)));
  const std::optional<std::int64_t> whole = parse_integer("0" + digits.substr(0, whole_digits));
  if (!whole || digits.find_first_not_of('0', whole_digits) == std::string::npos) return whole;
  if (*whole == std::numeric_limits<std::int64_t>::max()) return {};
  return *whole + 1;
}

std::optional<std::int64_t> parse_byte_size(const std::string& text) { return parse_quantity(text); }

std::int64_t read_quantity(const Field& field, int decimals) {
  const std::optional<std::int64_t> amount = parse_quantity(boost::trim_copy(field.text()), decimals);
  if (!amount) {
    field.fail("bad-quantity", "must be a quantity, not " + field.shown(),
               "a quantity is not negative, and looks like 2, 0.5, 250m, 512Mi or 1G");
  }
  return *amount;
}

Resources read_resources(const Field& list) {
  Resources resources;
  for (const Field& field : list.members()) {
    const std::int64_t amount = read_quantity(field, field.key() == "cpu" ? 3 : 0);
    if (amount > kLargestAmount) field.fail("bad-quantity", "is larger than the limit of 1Pi");
    resources.emplace(field.key(), amount);
  }
  return resources;
}

std::int64_t amount_of(const Resources& resources, const std::string& name) {
  const auto found = resources.find(name);
  return found == resources.end() ? 0 : found->second;
}

// A total stops growing once it is more than any node can have.
void add_to(Resources& total, const Resources& more) {
  for (const auto& [name, amount] : more) total[name] = std::min(total[name] + amount, 2 * kLargestAmount);
}

void raise_to(Resources& peak, const Resources& other) {
  for (const auto& [name, amount] : other) peak[name] = std::max(peak[name], amount);
}

}  // namespace kr::kube
