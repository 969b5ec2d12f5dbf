#include "kube/remedies/patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/text.hpp"

namespace kr::kube {
namespace {

using Operation = Correction::Operation;
using ValueKind = yaml::Value::Kind;

bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::isalnum(static_cast<unsigned char>(text.front())) != 0 &&
         std::ranges::all_of(text, [&](char c) {
           return std::isalnum(static_cast<unsigned char>(c)) != 0 || punctuation.find(c) != std::string_view::npos;
         });
}

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '\n' ? "\\n" : std::string(1, c);
  }
  return quoted + '"';
}

// Whether YAML 1.1 might read it, unquoted, as something other than text.
bool could_be_misread(std::string text) {
  static const std::set<std::string> words{"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return words.contains(text) || text.starts_with("0x") ||
         text.find_first_not_of("0123456789._e-") == std::string::npos;
}

std::string one_line(const yaml::Value& value) {
  std::vector<std::string> parts;
  switch (value.kind) {
    case ValueKind::Null: return "null";
    case ValueKind::Scalar: {
      const bool bare = is_word(value.text, "-_./%") && !(value.quoted && could_be_misread(value.text));
      return bare || (!value.quoted && parse_integer(value.text)) ? value.text : in_quotes(value.text);
    }
    case ValueKind::Sequence:
      for (const yaml::ValuePtr& item : value.items) parts.push_back(one_line(*item));
      return "[" + join(parts) + "]";
    case ValueKind::Mapping: break;
  }
  for (const auto& [key, member] : value.entries) parts.push_back(one_line(*key) + ": " + one_line(*member));
  return "{" + join(parts) + "}";
}

// Whatever reads a value may point at it, so each needs a place.
yaml::ValuePtr placed(const yaml::ValuePtr& value, const Span& span) {
  if (value->span.file) return value;
  auto copy = std::make_shared<yaml::Value>(*value);
  copy->span = span;
  for (yaml::ValuePtr& item : copy->items) item = placed(item, span);
  for (yaml::Value::Entry& entry : copy->entries) entry = {placed(entry.key, span), placed(entry.value, span)};
  return copy;
}

// Nothing stands for a value that is missing, or is removed.
yaml::ValuePtr edited(const yaml::ValuePtr& value, std::span<const Spot::Step> steps, const Edit& edit) {
  const Span& span = edit.spot->key_span();
  if (steps.empty() && edit.operation != Operation::Append) return edit.value ? placed(edit.value, span) : nullptr;
  auto copy = std::make_shared<yaml::Value>(value ? *value : yaml::Value{.span = span});
  if (steps.empty()) {
    copy->kind = ValueKind::Sequence;
    for (const yaml::ValuePtr& item : edit.value->items) copy->items.push_back(placed(item, span));
  } else if (const auto* index = std::get_if<size_t>(&steps.front())) {
    copy->items.at(*index) = edited(copy->items.at(*index), steps.subspan(1), edit);
    std::erase(copy->items, nullptr);
  } else {
    const auto& key = std::get<std::string>(steps.front());
    copy->kind = ValueKind::Mapping;
    auto entry = std::ranges::find_if(copy->entries, [&](const auto& each) { return each.key->text == key; });
    if (entry == copy->entries.end()) entry = copy->entries.insert(entry, {placed(yaml_text(key), span), nullptr});
    entry->value = edited(entry->value, steps.subspan(1), edit);
    if (!entry->value) copy->entries.erase(entry);
  }
  return copy;
}

yaml::ValuePtr patched_document(const yaml::ValuePtr& document, const Patch& patch) {
  yaml::ValuePtr result = document;
  for (size_t i = patch.size(); i-- > 0;) {
    const Edit& edit = patch[i];
    if (result && edit.spot.object().root.value() == document) result = edited(result, edit.spot.steps(), edit);
  }
  if (result != document) return result;

  // It may be a List.
  for (size_t i = 0; i < document->entries.size(); ++i) {
    const auto& [key, list] = document->entries[i];
    if (key->text != "items") continue;
    auto items = std::make_shared<yaml::Value>(*list);
    for (yaml::ValuePtr& item : items->items) item = patched_document(item, patch);
    std::erase(items->items, nullptr);
    auto copy = std::make_shared<yaml::Value>(*document);
    copy->entries[i].value = items;
    return copy;
  }
  return document;
}

}  // namespace

Spot Spot::below(Field field, Step step) const {
  Spot spot = *this;
  spot.field_ = std::move(field);
  spot.steps_.push_back(std::move(step));
  return spot;
}

std::vector<Spot> Spot::items() const {
  std::vector<Spot> spots;
  for (const Field& item : field_.items()) spots.push_back(below(item, spots.size()));
  return spots;
}

std::vector<Spot> Spot::members() const {
  std::vector<Spot> spots;
  for (const Field& member : field_.members()) spots.push_back(below(member, member.key()));
  return spots;
}

Citation Spot::cite() const {
  Citation citation{object_->origin, {}, {}};
  citation.object.line = field_.key_span().line;
  for (const Step& step : steps_) {
    if (const auto* index = std::get_if<size_t>(&step)) {
      citation.path += fmt::format("[{}]", *index);
    } else if (const auto& key = std::get<std::string>(step); is_word(key, "-_")) {
      citation.path += (citation.path.empty() ? "" : ".") + key;
    } else {
      citation.path += "[" + in_quotes(key) + "]";
    }
  }
  if (field_ && !steps_.empty()) citation.value = one_line(*field_.value());
  return citation;
}

Correction Edit::describe() const { return {spot.cite(), operation, value ? one_line(*value) : ""}; }

Edit setting(Spot spot, yaml::ValuePtr value) { return {std::move(spot), Operation::Set, std::move(value)}; }

Edit appending(Spot list, std::vector<yaml::ValuePtr> items) {
  return {std::move(list), Operation::Append,
          std::make_shared<yaml::Value>(yaml::Value{.kind = ValueKind::Sequence, .items = std::move(items)})};
}

Edit removal(Spot spot) { return {std::move(spot), Operation::Remove}; }

yaml::ValuePtr yaml_text(std::string text) {
  return std::make_shared<yaml::Value>(yaml::Value{.kind = ValueKind::Scalar, .quoted = true, .text = std::move(text)});
}

yaml::ValuePtr yaml_number(std::int64_t number) {
  return std::make_shared<yaml::Value>(yaml::Value{.kind = ValueKind::Scalar, .text = std::to_string(number)});
}

yaml::ValuePtr yaml_mapping(const std::vector<std::pair<std::string, yaml::ValuePtr>>& entries) {
  auto mapping = std::make_shared<yaml::Value>(yaml::Value{.kind = ValueKind::Mapping});
  for (const auto& [key, value] : entries) mapping->entries.push_back({yaml_text(key), value});
  return mapping;
}

std::vector<Field> patched(const std::vector<Field>& documents, const Patch& patch) {
  std::vector<Field> result;
  for (const Field& document : documents) {
    if (const yaml::ValuePtr value = patched_document(document.value(), patch)) result.emplace_back(value);
  }
  return result;
}

}  // namespace kr::kube
