#include "kube/remedies/patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "base/text.hpp"

namespace kr::kube {
namespace {

using Operation = Correction::Operation;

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

bool may_hold_secrets(std::string_view key) { return is_one_of(key, {"env", "command", "args", "httpHeaders"}); }

// Of a list that may hold secrets, it shows only the items that a remedy has made, which have no line.
std::string one_line(const yaml::Node& node, bool is_private = false) {
  std::vector<std::string> parts;
  for (const yaml::Node& item : node.items()) {
    if (!is_private || item.line == 0) {
      parts.push_back(one_line(item));
    } else if (parts.empty() || parts.back() != "...") {
      parts.emplace_back("...");
    }
  }
  for (const auto& [key, value] : node.entries())
    parts.push_back(one_line(key) + ": " + one_line(value, may_hold_secrets(key.text())));
  std::string text(node.text());
  switch (node.type) {
    case yaml::Type::Null: return "null";
    case yaml::Type::List: return "[" + join(parts) + "]";
    case yaml::Type::Mapping: return "{" + join(parts) + "}";
    case yaml::Type::Text: return is_word(text, "-_./%") && !could_be_misread(text) ? text : in_quotes(text);
    default: return text;
  }
}

// Whatever reads a value may point at it, so each part of the copy is placed where `at` is, if that is anywhere.
yaml::Node copied(yaml::Node node, const Span& at, yaml::Store& store) {
  node.file = at.file ? store.number_of(at.file->name) : 0;
  if (at.line > 0) {
    node.line = at.line;
    node.column = at.column;
  }
  if (!node.is_collection()) return store.with_text(node, node.text());
  node =
      node.type == yaml::Type::List ? store.with_items(node, node.items()) : store.with_entries(node, node.entries());
  for (yaml::Node& item : node.items()) item = copied(item, at, store);
  for (yaml::Entry& entry : node.entries()) entry = {copied(entry.key, at, store), copied(entry.value, at, store)};
  return node;
}

// Nothing stands for a value that is missing, or is removed.
std::optional<yaml::Node> edited(const std::optional<yaml::Node>& old, std::span<const Spot::Step> steps,
                                 const Edit& edit, yaml::Store& store) {
  const Span at = edit.spot->key_span();
  if (steps.empty() && edit.operation != Operation::Append) {
    return edit.value ? std::optional(copied(*edit.value.node, at, store)) : std::nullopt;
  }
  const yaml::Node node = old.value_or(yaml::Node{.line = at.line, .column = at.column});
  if (const auto* key = steps.empty() ? nullptr : std::get_if<std::string>(&steps.front())) {
    std::vector<yaml::Entry> entries(node.entries().begin(), node.entries().end());
    auto entry = std::ranges::find(entries, *key, [](const yaml::Entry& each) { return each.key.text(); });
    const bool is_new = entry == entries.end();
    const auto value = edited(is_new ? std::nullopt : std::optional(entry->value), steps.subspan(1), edit, store);
    if (is_new) entry = entries.insert(entry, {copied(*yaml_text(*key).node, at, store), {}});
    if (value) {
      entry->value = *value;
    } else {
      entries.erase(entry);
    }
    return store.with_entries(node, entries);
  }
  std::vector<yaml::Node> items(node.items().begin(), node.items().end());
  if (steps.empty()) {
    for (const yaml::Node& item : edit.value.node->items()) items.push_back(copied(item, at, store));
  } else if (const size_t index = std::get<size_t>(steps.front());
             const auto item = edited(items.at(index), steps.subspan(1), edit, store)) {
    items[index] = *item;
  } else {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return store.with_items(node, items);
}

bool changes(const Edit& edit, const yaml::Node& object) {
  return !edit.new_object && edit.spot.object().root.value().node == &object;
}

bool is_about(const Edit& edit, const yaml::Node& document) {
  if (changes(edit, document)) return true;
  const yaml::Entry* list = document.find("items");
  return list != nullptr &&
         std::ranges::any_of(list->value.items(), [&](const yaml::Node& item) { return is_about(edit, item); });
}

bool touches(const Patch& patch, const yaml::Node& document) {
  return std::ranges::any_of(patch, [&](const Edit& edit) { return is_about(edit, document); });
}

// The patch touches it: it is an object, or a List that has one.
std::optional<yaml::Node> patched_document(const yaml::Node& document, const Patch& patch, yaml::Store& store) {
  const auto is_its_own = [&](const Edit& edit) { return changes(edit, document); };
  if (std::ranges::any_of(patch, is_its_own)) {
    std::optional<yaml::Node> result = document;
    for (size_t i = patch.size(); result && i-- > 0;) {
      if (is_its_own(patch[i])) result = edited(result, patch[i].spot.steps(), patch[i], store);
    }
    return result;
  }
  const yaml::Node list = store.with_entries(document, document.entries());
  for (auto& [key, value] : list.entries()) {
    if (key.text() != "items") continue;
    std::vector<yaml::Node> items;
    for (const yaml::Node& item : value.items()) {
      if (const auto kept = touches(patch, item) ? patched_document(item, patch, store) : item) items.push_back(*kept);
    }
    value = store.with_items(value, items);
  }
  return list;
}

template <typename Make>
yaml::Value new_value(const Make& make) {
  const auto store = std::make_shared<yaml::Store>();
  return {store, store->keep(make(*store))};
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
  Citation citation;
  citation.object = placed_at(field_.key_span(), object_->origin);
  for (const Step& step : steps_) {
    if (const auto* index = std::get_if<size_t>(&step)) {
      citation.path += fmt::format("[{}]", *index);
    } else if (const auto& key = std::get<std::string>(step); is_word(key, "-_")) {
      citation.path += (citation.path.empty() ? "" : ".") + key;
    } else {
      citation.path += "[" + in_quotes(key) + "]";
    }
  }
  if (field_ && !steps_.empty()) citation.value = one_line(*field_.value().node);
  return citation;
}

Correction Edit::describe() const {
  return {new_object ? Citation{*new_object, {}, {}} : spot.cite(), operation, value ? one_line(*value.node) : ""};
}

Edit setting(Spot spot, yaml::Value value) { return {std::move(spot), Operation::Set, std::move(value)}; }

Edit appending(Spot list, const std::vector<yaml::Value>& items) {
  return {std::move(list), Operation::Append, yaml_list(items)};
}

Edit addition(const Object& beside, std::string_view api_version, const std::string& kind, const std::string& name,
              Entries entries, const Labels& labels) {
  const Origin& place = beside.origin;
  Entries metadata{{"name", yaml_text(name)}};
  if (kind != "Node" && kind != "PriorityClass") metadata.emplace_back("namespace", yaml_text(place.name_space));
  if (!labels.empty()) metadata.emplace_back("labels", yaml_labels(labels));
  entries.insert(
      entries.begin(),
      {{"apiVersion", yaml_text(api_version)}, {"kind", yaml_text(kind)}, {"metadata", yaml_mapping(metadata)}});
  return {Spot(beside), Operation::Set, yaml_mapping(entries),
          Origin{kind, name, place.name_space, place.file, place.line}};
}

Edit removal(Spot spot) { return {std::move(spot), Operation::Remove}; }

yaml::Value yaml_text(std::string_view text) {
  return new_value([&](yaml::Store& store) { return store.with_text({.type = yaml::Type::Text}, text); });
}

yaml::Value yaml_number(std::int64_t number) {
  return new_value(
      [&](yaml::Store& store) { return store.with_text({.type = yaml::Type::Integer}, std::to_string(number)); });
}

yaml::Value yaml_boolean(bool truth) {
  return new_value(
      [&](yaml::Store& store) { return store.with_text({.type = yaml::Type::Boolean}, truth ? "true" : "false"); });
}

yaml::Value yaml_list(const std::vector<yaml::Value>& items) {
  return new_value([&](yaml::Store& store) {
    std::vector<yaml::Node> copies;
    copies.reserve(items.size());
    for (const yaml::Value& item : items) copies.push_back(copied(*item.node, {}, store));
    return store.with_items({}, copies);
  });
}

yaml::Value yaml_mapping(const Entries& entries) {
  return new_value([&](yaml::Store& store) {
    std::vector<yaml::Entry> copies;
    copies.reserve(entries.size());
    for (const auto& [key, value] : entries) {
      copies.push_back({store.with_text({.type = yaml::Type::Text}, key), copied(*value.node, {}, store)});
    }
    return store.with_entries({}, copies);
  });
}

yaml::Value yaml_labels(const Labels& labels) {
  Entries entries;
  for (const auto& [key, value] : labels) entries.emplace_back(key, yaml_text(value));
  return yaml_mapping(entries);
}

Entries entries_of(const Spot& mapping) {
  Entries entries;
  for (const Spot& member : mapping.members()) {
    if (member) entries.emplace_back(member->key(), member->value());
  }
  return entries;
}

std::vector<Field> added_by(const Patch& patch) {
  std::vector<Field> documents;
  for (const Edit& edit : patch) {
    if (!edit.new_object) continue;
    const auto store = std::make_shared<yaml::Store>(edit.spot->value().store);
    documents.emplace_back(yaml::Value{store, store->keep(copied(*edit.value.node, edit.spot->span(), *store))});
  }
  return documents;
}

std::vector<Field> patched(const std::vector<Field>& documents, const Patch& patch) {
  std::vector<Field> result;
  for (const Field& document : documents) {
    const yaml::Value original = document.value();
    if (!touches(patch, *original.node)) {
      result.push_back(document);
      continue;
    }
    const auto store = std::make_shared<yaml::Store>(original.store);
    if (const std::optional<yaml::Node> node = patched_document(*original.node, patch, *store)) {
      result.emplace_back(yaml::Value{store, store->keep(*node)});
    }
  }
  return result;
}

}  // namespace kr::kube
