#include "kube/yaml/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "base/text.hpp"

namespace kr::kube {
namespace {

using Kind = yaml::Value::Kind;

// Kubernetes reads YAML 1.1.
constexpr std::array<std::string_view, 11> kTrue{"true", "True", "TRUE", "yes", "Yes", "YES",
                                                 "on",   "On",   "ON",   "y",   "Y"};
constexpr std::array<std::string_view, 11> kFalse{"false", "False", "FALSE", "no", "No", "NO",
                                                  "off",   "Off",   "OFF",   "n",  "N"};

std::optional<std::int64_t> parse_in_base(std::string_view text, int base) {
  std::int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number, base);
  if (failure != std::errc{} || end != text.end()) return {};
  return number;
}

// kubectl turns YAML into JSON, where 1.0 and 1e3 come out as whole numbers.
std::optional<std::int64_t> parse_whole_float(std::string_view text) {
  constexpr double kLargestExact = 0x1p53;
  double number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc{} || end != text.end() || std::trunc(number) != number || std::abs(number) > kLargestExact)
    return {};
  return static_cast<std::int64_t>(number);
}

std::optional<std::int64_t> parse_yaml_integer(std::string text) {
  if (!text.starts_with('_')) std::erase(text, '_');
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  for (const auto& [prefix, base] : {std::pair{"0x", 16}, {"0o", 8}, {"0b", 2}}) {
    if (text.starts_with(prefix)) return parse_in_base(text.substr(2), base);
  }
  const auto number = parse_in_base(text, text.starts_with('0') || text.starts_with("-0") ? 8 : 10);
  return number ? number : parse_whole_float(text);
}

std::string describe(const yaml::Value& value) {
  constexpr size_t kLongestQuotation = 60;
  if (value.kind == Kind::Sequence) return "a list";
  if (value.kind == Kind::Mapping) return "a mapping";
  return fmt::format("{}'{}{}'", value.quoted ? "the text " : "", value.text.substr(0, kLongestQuotation),
                     value.text.size() > kLongestQuotation ? "..." : "");
}

}  // namespace

Field::Field(const yaml::ValuePtr& document) : value_(document), span_(document->span), key_span_(document->span) {}

Field::Type Field::type() const {
  if (!*this) return value_ ? Type::Null : Type::Missing;
  if (!is_scalar()) return is_mapping() ? Type::Mapping : Type::List;
  return value_->quoted ? Type::Text : yaml::type_of(yaml::resolve(value_->text));
}

bool Field::empty() const {
  return !*this || (value_->text.empty() && value_->items.empty() && value_->entries.empty());
}

bool Field::same_as(const Field& other) const {
  if (empty() || other.empty()) return empty() == other.empty();
  if (value_->kind != other.value_->kind) return false;
  if (is_scalar()) return value_->text == other.value_->text;
  if (!is_mapping()) return std::ranges::equal(items(), other.items(), &Field::same_as);
  std::map<std::string, std::pair<Field, Field>> by_key;
  for (const Field& child : members()) by_key[child.key_].first = child;
  for (const Field& child : other.members()) by_key[child.key_].second = child;
  return std::ranges::all_of(by_key, [](const auto& entry) { return entry.second.first.same_as(entry.second.second); });
}

Field Field::member(std::string_view key, const yaml::Value::Entry* entry) const {
  Field child;
  child.key_ = key;
  child.path_ = path_.empty() ? child.key_ : fmt::format("{}.{}", path_, key);
  if (entry == nullptr) {
    child.span_ = child.key_span_ = key_span_;
  } else {
    child.value_ = entry->value;
    child.key_span_ = entry->key->span;
    child.span_ = child ? entry->value->span : child.key_span_;
  }
  return child;
}

Field Field::operator[](std::string_view key) const {
  if (!*this) return member(key, nullptr);
  expect(Kind::Mapping, "a mapping");
  const auto found = std::ranges::find_if(value_->entries, [&](const auto& entry) { return entry.key->text == key; });
  return member(key, found == value_->entries.end() ? nullptr : &*found);
}

std::vector<Field> Field::items() const {
  std::vector<Field> children;
  if (!*this) return children;
  expect(Kind::Sequence, "a list");
  for (const yaml::ValuePtr& item : value_->items) {
    Field child(item);
    child.path_ = fmt::format("{}[{}]", path_, children.size());
    children.push_back(std::move(child));
  }
  return children;
}

std::vector<Field> Field::members() const {
  std::vector<Field> children;
  if (!*this) return children;
  expect(Kind::Mapping, "a mapping");
  children.reserve(value_->entries.size());
  for (const yaml::Value::Entry& entry : value_->entries) children.push_back(member(entry.key->text, &entry));
  return children;
}

Field Field::as_document() const {
  Field document = *this;
  document.path_.clear();
  return document;
}

Field Field::required() const {
  if (!*this) fail("missing-field", "is required");
  if (is_scalar() && empty()) fail("missing-field", "must not be empty");
  return *this;
}

void Field::allow_only(const std::vector<std::string>& keys) const {
  for (const Field& child : members()) {
    if (std::ranges::find(keys, child.key_) != keys.end()) continue;
    refuse("unknown-key", fmt::format("unknown key '{}'", child.path_), child.key_span_,
           suggest_or_list(child.key_, keys, "keys"));
  }
}

std::string Field::text(std::string_view fallback) const {
  if (!*this) return std::string(fallback);
  expect(Kind::Scalar, "a single value");
  return value_->text.empty() ? std::string(fallback) : value_->text;
}

std::string Field::rendered_text() const {
  std::string result = text();
  if (result.find("{{") != std::string::npos) yaml::refuse_template(span_);
  return result;
}

std::vector<std::string> Field::texts() const {
  std::vector<std::string> result;
  for (const Field& item : items()) result.push_back(item.text());
  return result;
}

std::string Field::one_of(const std::vector<std::string>& choices) const {
  std::string choice = text();
  if (!choice.empty() && std::ranges::find(choices, choice) == choices.end()) {
    fail("bad-value", fmt::format("cannot be {}", describe(*value_)), suggest_or_list(choice, choices, "choices"));
  }
  return choice;
}

bool Field::boolean() const {
  if (!*this) return false;
  if (!value_->quoted && std::ranges::find(kTrue, value_->text) != kTrue.end()) return true;
  if (!value_->quoted && std::ranges::find(kFalse, value_->text) != kFalse.end()) return false;
  fail_type("true or false");
}

std::optional<std::int64_t> Field::integer(std::int64_t least, std::int64_t most) const {
  if (!*this) return {};
  const std::optional<std::int64_t> number = parse_yaml_integer(value_->text);
  if (!number || value_->quoted) fail_type("a whole number");
  if (*number < least || *number > most) {
    fail("bad-value", fmt::format("must be from {} to {}, not {}", least, most, *number));
  }
  return number;
}

void Field::fail(std::string code, std::string_view complaint, std::string hint) const {
  if (is_scalar() && value_->text.find("{{") != std::string::npos) yaml::refuse_template(span_);
  refuse(std::move(code), fmt::format("{} {}", path_.empty() ? "a document" : path_, complaint), span_,
         std::move(hint));
}

void Field::expect(Kind kind, std::string_view wanted) const {
  if (value_->kind != kind) fail_type(wanted);
}

void Field::fail_type(std::string_view wanted) const {
  fail("wrong-type", fmt::format("must be {}, not {}", wanted, describe(*value_)));
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return parse_in_base(text, 10);
}

std::optional<Millis> parse_go_duration(std::string_view text) {
  if (text == "0") return 0;
  return text == "unbounded" ? std::nullopt : parse_duration(text);
}

Millis read_go_duration(const Field& field) {
  const std::optional<Millis> duration = parse_go_duration(field.text("0"));
  if (!duration)
    field.fail("bad-value", fmt::format("must be a duration such as 30s or 1m30s, not '{}'", field.text()));
  return *duration;
}

std::string place(const Span& span) {
  return span.line > 0 ? fmt::format("{}:{}", span.file->name, span.line) : span.file->name;
}

}  // namespace kr::kube
