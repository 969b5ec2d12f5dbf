#include "kube/yaml/meaning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <utility>

namespace kr::kube::yaml {
namespace {

// Whether it is sure to mean what it says. Most mappings are, and stay where they are.
bool is_straightforward(std::span<const Entry> entries) {
  constexpr size_t kMostCompared = 32;
  if (entries.size() > kMostCompared) return false;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    const auto has_its_key = [&](const Entry& earlier) { return earlier.key.text() == entry->key.text(); };
    if (entry->key.type != Type::Text || entry->key.is_merge_key || entry->value.type == Type::Null ||
        std::any_of(entries.begin(), entry, has_its_key))
      return false;
  }
  return true;
}

const Entry* second_of(const Node& mapping, std::string_view key) {
  const Entry* first = mapping.find(key);
  for (const Entry& entry : mapping.entries()) {
    if (&entry != first && entry.key.text() == key) return &entry;
  }
  return nullptr;
}

// Helm prints these two lines before a chart that it has pulled from a registry.
Node without_helms_lines(const Node& document, Store& store) {
  if (document.find("Pulled") == nullptr || !document.text_at("Digest").starts_with("sha256:")) return document;
  std::vector<Entry> entries(document.entries().begin(), document.entries().end());
  std::erase_if(entries,
                [](const Entry& entry) { return entry.key.text() == "Pulled" || entry.key.text() == "Digest"; });
  if (entries.empty()) return {};
  return store.with_entries({.line = entries[0].key.line, .column = entries[0].key.column}, entries);
}

}  // namespace

// Entries in the order in which their keys first came.
class Meaning::Members {
 public:
  // The entry that has this one's key, and whether that is new.
  std::pair<Entry&, bool> add(const Entry& entry) {
    const auto [found, is_new] = places_.emplace(entry.key.text(), entries_.size());
    if (is_new) entries_.push_back(entry);
    return {entries_[found->second], is_new};
  }
  void set(const Entry& entry) { add(entry).first = entry; }
  std::vector<Entry> take() { return std::move(entries_); }

 private:
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, size_t> places_;
};

Node Meaning::of(Node document) {
  document = without_helms_lines(document, store_);
  is_scenario_ = document.text_at("apiVersion").starts_with("kuberace/");
  is_object_ = document.find("kind") != nullptr && !is_scenario_;
  check_is_one_object(document);
  if (const Entry* items = document.find("items"); items != nullptr && is_object_) {
    for (const Node& item : items->value.items()) check_is_one_object(item);
  }
  settle(document);
  return document;
}

// The last of two keys wins, so of two objects that have run together kubectl loses the first without a word.
void Meaning::check_is_one_object(const Node& mapping) const {
  const Entry* kind = second_of(mapping, "kind");
  const Entry* version = second_of(mapping, "apiVersion");
  const Entry* second = version != nullptr ? version : kind;
  if (second == nullptr) return;
  const bool kinds_differ = kind != nullptr && kind->value.text() != mapping.text_at("kind");
  const auto is_repeated = [&](const char* key) { return second_of(mapping, key) != nullptr; };
  if (!kinds_differ && std::ranges::none_of(std::array{"metadata", "items", "spec"}, is_repeated)) return;
  refuse(
      "duplicate-key",
      fmt::format("a second object begins inside the one from line {}, and kubectl would lose the first", mapping.line),
      store_.span(second->key), "is a '---' missing, or the line break before it, or the '-' of an item?");
}

void Meaning::settle(Node& node) {
  if (node.type == Type::Mapping) settle_mapping(node);
  if (node.type == Type::Integer || node.type == Type::Float) settle_number(node);
  for (Node& item : node.items()) settle(item);
}

// A quantity is read from its text, which has to be the number that kubectl sends: 010 is 8.
void Meaning::settle_number(Node& number) {
  if (is_scenario_) return;
  const Resolved resolved = resolve(number.text());
  const std::optional<std::int64_t> whole = whole_number(resolved);
  if (!whole && is_object_ && !std::isfinite(std::get<double>(resolved))) {
    refuse("wrong-type", "kubectl cannot send a number that is not finite", store_.span(number),
           "put it in quotes if it is text");
  }
  std::string text = whole ? std::to_string(*whole) : std::string(number.text());
  std::erase(text, '_');
  if (text != number.text()) number = store_.with_text(number, text);
}

void Meaning::settle_mapping(Node& mapping) {
  if (!is_straightforward(mapping.entries())) {
    Members members;
    is_scenario_ ? gather_as_yaml(mapping, members) : gather_as_kubectl(mapping, members);
    std::vector<Entry> entries = members.take();
    if (!is_scenario_) std::erase_if(entries, [](const Entry& entry) { return entry.value.type == Type::Null; });
    // The old entries stay as they are, since an alias may merge them, nulls and all.
    mapping = store_.with_entries(mapping, entries);
  }
  for (Entry& entry : mapping.entries()) settle(entry.value);
}

// Whatever comes later wins, be it a key or a merge. Of the mappings in one merge, the first does.
void Meaning::gather_as_kubectl(const Node& mapping, Members& members) {
  for (const Entry& entry : mapping.entries()) {
    if (entry.key.is_merge_key) {
      const std::span<const Node> sources = merged_by(entry);
      for (size_t i = sources.size(); i-- > 0;) gather_as_kubectl(sources[i], members);
    } else {
      members.set({key_in_json(entry.key), entry.value});
    }
  }
}

// A mapping's own keys beat merged ones, and an earlier merge beats a later one.
void Meaning::gather_as_yaml(const Node& mapping, Members& members) const {
  Members own;
  for (const Entry& entry : mapping.entries()) {
    if (entry.key.is_merge_key) continue;
    if (const auto [first, is_new] = own.add(entry); !is_new) {
      refuse("duplicate-key", fmt::format("this key is already given on line {}", first.key.line),
             store_.span(entry.key));
    }
    members.add(entry);
  }
  for (const Entry& entry : mapping.entries()) {
    if (!entry.key.is_merge_key) continue;
    for (const Node& source : merged_by(entry)) gather_as_yaml(source, members);
  }
}

std::span<const Node> Meaning::merged_by(const Entry& merge) const {
  const std::span<const Node> sources =
      merge.value.type == Type::List ? std::span<const Node>(merge.value.items()) : std::span(&merge.value, 1);
  for (const Node& source : sources) {
    if (source.type != Type::Mapping) refuse("wrong-type", "'<<' can only merge mappings", store_.span(source));
  }
  return sources;
}

// A key is resolved like any word, and then printed: `on` is "true", and `1.10` is "1.1".
Node Meaning::key_in_json(Node key) {
  if (key.type == Type::Null && is_object_) {
    refuse("wrong-type", "kubectl cannot send a key that is null", store_.span(key), "put it in quotes if it is text");
  }
  if (std::exchange(key.type, Type::Text) == Type::Text) return key;
  const Resolved resolved = resolve(key.text());
  if (const auto* truth = std::get_if<bool>(&resolved)) return store_.with_text(key, *truth ? "true" : "false");
  if (const auto* integer = std::get_if<std::int64_t>(&resolved))
    return store_.with_text(key, std::to_string(*integer));
  const auto* number = std::get_if<double>(&resolved);
  if (number == nullptr || !(std::abs(*number) <= std::numeric_limits<float>::max())) return key;
  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), static_cast<float>(*number), std::chars_format::general).ptr;
  return store_.with_text(key, {digits.data(), end});
}

}  // namespace kr::kube::yaml
