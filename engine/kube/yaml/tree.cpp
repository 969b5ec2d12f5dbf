#include "kube/yaml/tree.hpp"

#include <algorithm>
#include <utility>

namespace kr::kube::yaml {

const Entry* Node::find(std::string_view key) const {
  for (const Entry& entry : entries()) {
    if (entry.key.text() == key) return &entry;
  }
  return nullptr;
}

std::string_view Node::text_at(std::string_view key) const {
  const Entry* entry = find(key);
  return entry == nullptr ? std::string_view() : entry->value.text();
}

Store::Store(std::string file_name) : files_{std::make_shared<SourceFile>(SourceFile{std::move(file_name), {}})} {}

Store::Store(std::shared_ptr<const Store> original) : files_(original->files_), original_(std::move(original)) {}

std::uint8_t Store::number_of(const std::string& file_name) {
  const auto known = std::ranges::find(files_, file_name, &SourceFile::name);
  const std::ptrdiff_t number = known - files_.begin();
  if (number > UINT8_MAX) return 0;
  if (known == files_.end()) files_.push_back(std::make_shared<SourceFile>(SourceFile{file_name, {}}));
  return static_cast<std::uint8_t>(number);
}

template <typename Element>
Node Store::with(Node node, std::span<const Element> contents) {
  node.size = static_cast<std::uint32_t>(contents.size());
  node.contents = contents.empty() ? nullptr : memory_.allocate(contents.size_bytes(), alignof(Element));
  std::uninitialized_copy(contents.begin(), contents.end(), static_cast<Element*>(node.contents));
  return node;
}

Node Store::with_text(Node node, std::string_view text) { return with<char>(node, text); }

Node Store::with_items(Node node, std::span<const Node> items) {
  node.type = Type::List;
  return with(node, items);
}

Node Store::with_entries(Node node, std::span<const Entry> entries) {
  node.type = Type::Mapping;
  return with(node, entries);
}

const Node* Store::keep(const Node& node) { return with_items({}, {&node, 1}).items().data(); }

}  // namespace kr::kube::yaml
