#include "kube/yaml/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "kube/yaml/trail.hpp"

namespace kr::kube {
namespace {

using Step = yaml::Trail::Step;

std::string_view name_of_type(yaml::Type type) {
  switch (type) {
    case yaml::Type::Boolean: return "a boolean";
    case yaml::Type::Integer:
    case yaml::Type::Float: return "a number";
    case yaml::Type::Text: return "text";
    case yaml::Type::List: return "a list";
    case yaml::Type::Mapping: return "a mapping";
    default: return "null";
  }
}

std::string subject_of(const yaml::Trail& trail) {
  return trail.step == Step::Document ? "a document" : path_of(trail);
}

// Those that are not empty, by key.
std::vector<const yaml::Entry*> telling_entries(const yaml::Node& mapping) {
  std::vector<const yaml::Entry*> entries;
  entries.reserve(mapping.size);
  for (const yaml::Entry& entry : mapping.entries()) {
    if (entry.value.size > 0) entries.push_back(&entry);
  }
  std::ranges::sort(entries, {}, [](const yaml::Entry* entry) { return entry->key.text(); });
  return entries;
}

bool same_nodes(const yaml::Node& a, const yaml::Node& b) {
  if (a.size == 0 || b.size == 0) return a.size == b.size;
  if (a.type == yaml::Type::Boolean && b.type == a.type) return yaml::resolve(a.text()) == yaml::resolve(b.text());
  if (!a.is_collection() && !b.is_collection()) return a.text() == b.text();
  if (a.type != b.type) return false;
  if (a.type == yaml::Type::List) return std::ranges::equal(a.items(), b.items(), same_nodes);
  return std::ranges::equal(telling_entries(a), telling_entries(b), [](const yaml::Entry* x, const yaml::Entry* y) {
    return x->key.text() == y->key.text() && same_nodes(x->value, y->value);
  });
}

}  // namespace

Field::Field(yaml::Trail trail) : node_(trail.node), trail_(std::make_shared<yaml::Trail>(std::move(trail))) {}

Field::Field(const yaml::Value& document)
    : Field(yaml::Trail{.node = document.node, .written_at = document.node, .store = document.store}) {}

const yaml::Trail& Field::trail() const {
  static const yaml::Trail nowhere;
  return trail_ ? *trail_ : nowhere;
}

bool Field::same_as(const Field& other) const {
  return empty() || other.empty() ? empty() == other.empty() : same_nodes(*node_, *other.node_);
}

yaml::Value Field::value() const { return {store_of(trail()), node_}; }

const std::string& Field::key() const { return trail().key; }

std::string Field::path() const { return path_of(trail()); }

std::string Field::shown() const {
  constexpr size_t kLongestQuotation = 60;
  if (!is_scalar() || may_hold_secret(trail()) || runs_on(*node_)) return std::string(name_of_type(type()));
  const std::string_view text = node_->text();
  const bool looks_otherwise = type() == Type::Text && yaml::type_of(yaml::resolve(text)) != Type::Text;
  return fmt::format("{}'{}{}'", looks_otherwise ? "the text " : "", text.substr(0, kLongestQuotation),
                     text.size() > kLongestQuotation ? "..." : "");
}

Span Field::span_of(const yaml::Node* node) const { return node == nullptr ? Span{} : store_of(trail())->span(*node); }

Span Field::span() const { return span_of(*this ? node_ : trail().written_at); }

Span Field::key_span() const { return span_of(trail().written_at); }

Field Field::operator[](std::string_view key) const {
  expect_shape(is_mapping(), "a mapping");
  const yaml::Entry* entry = *this ? node_->find(key) : nullptr;
  return Field(yaml::Trail{.parent = trail_ ? trail_ : std::make_shared<yaml::Trail>(),
                           .step = Step::Asked,
                           .node = entry == nullptr ? nullptr : &entry->value,
                           .written_at = entry == nullptr ? trail().written_at : &entry->key,
                           .key = std::string(key)});
}

std::vector<Field> Field::items() const {
  expect_shape(type() == Type::List, "a list");
  std::vector<Field> children;
  if (!*this) return children;
  children.reserve(node_->size);
  for (const yaml::Node& item : node_->items()) {
    children.push_back(Field(yaml::Trail{trail_, Step::Item, &item, &item, {}, children.size()}));
  }
  return children;
}

std::vector<Field> Field::members() const {
  expect_shape(is_mapping(), "a mapping");
  std::vector<Field> children;
  if (!*this) return children;
  children.reserve(node_->size);
  for (const yaml::Entry& entry : node_->entries()) {
    children.push_back(
        Field(yaml::Trail{trail_, Step::Listed, &entry.value, &entry.key, std::string(entry.key.text())}));
  }
  return children;
}

Field Field::as_document() const {
  return Field(yaml::Trail{.node = node_, .written_at = trail().written_at, .key = key(), .store = store_of(trail())});
}

Field Field::required() const {
  if (!*this) fail("missing-field", "is required");
  if (is_scalar() && empty()) fail("missing-field", "must not be empty");
  return *this;
}

void Field::allow_only(const std::vector<std::string>& keys) const {
  for (const Field& child : members()) {
    if (std::ranges::find(keys, child.key()) != keys.end()) continue;
    refuse("unknown-key", fmt::format("unknown key '{}'", child.path()), child.key_span(),
           suggest_or_list(child.key(), keys, "keys"));
  }
}

std::string Field::text(std::string_view fallback) const {
  expect_shape(is_scalar(), "a single value");
  return std::string(node_ == nullptr || empty() ? fallback : node_->text());
}

std::string Field::rendered_text() const {
  std::string result = text();
  check_is_one_value();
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
    fail("bad-value", fmt::format("cannot be {}", shown()), suggest_or_list(choice, choices, "choices"));
  }
  return choice;
}

bool Field::boolean() const {
  if (!*this) return false;
  if (type() != Type::Boolean) fail_type("true or false");
  return std::get<bool>(yaml::resolve(node_->text()));
}

std::optional<std::int64_t> Field::integer(std::int64_t least, std::int64_t most) const {
  if (!*this) return {};
  if (type() != Type::Integer) fail_type("a whole number");
  const std::int64_t number = yaml::whole_number(yaml::resolve(node_->text())).value();
  if (number < least || number > most) {
    fail("bad-value", fmt::format("must be from {} to {}, not {}", least, most,
                                  may_hold_secret(trail()) ? "what is given" : std::to_string(number)));
  }
  return number;
}

void Field::fail(std::string code, std::string_view complaint, std::string hint) const {
  std::string message = fmt::format("{} {}", subject_of(trail()), complaint);
  if (!may_hold_secret(trail())) {
    check_is_one_value();
  } else if (is_scalar() && !empty()) {
    // A complaint is written for the fields that its author had in mind, and may quote this one.
    const std::string quoted = fmt::format("'{}'", node_->text());
    if (const size_t at = message.find(quoted); at != std::string::npos) message.replace(at, quoted.size(), shown());
    if (hint.find(node_->text()) != std::string::npos) hint.clear();
  }
  refuse(std::move(code), std::move(message), span(), std::move(hint));
}

void Field::check_is_one_value() const {
  if (!is_scalar()) return;
  if (node_->text().find("{{") != std::string_view::npos) yaml::refuse_template(span());
  if (trail().step == Step::Document || !runs_on(*node_)) return;
  refuse("bad-value", fmt::format("{} cannot be this text, which seems to run on into what follows it", path()), span(),
         "is a closing quote or a line break missing, or the next line indented too far?");
}

// What stands where a list or a mapping should has come from somewhere else, so it is never shown.
void Field::expect_shape(bool has_it, std::string_view wanted) const {
  if (has_it || !*this) return;
  if (node_->text().find("{{") != std::string_view::npos) yaml::refuse_template(span());
  refuse("wrong-type", fmt::format("{} must be {}, not {}", subject_of(trail()), wanted, name_of_type(type())), span());
}

void Field::fail_type(std::string_view wanted) const {
  fail("wrong-type", fmt::format("must be {}, not {}", wanted, shown()));
}

std::vector<Field> documents_in(SourceFile file) {
  const std::vector<yaml::Value> values = yaml::parse(std::move(file));
  return {values.begin(), values.end()};
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc{} || end != text.end()) return {};
  return number;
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
