// YAML and JSON as a compact tree that remembers where each value was written.
#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "kube/yaml/scalar.hpp"

namespace kr::kube::yaml {

struct Entry;

// A view of what a Store holds. An alias shares the contents of its anchor.
struct Node {
  void* contents = nullptr;
  std::uint32_t size = 0;
  int line = 0;
  int column = 0;
  Type type = Type::Null;
  bool is_folded = false;     // Written over several lines, without `|` or `>`.
  bool is_merge_key = false;  // An unquoted `<<`.
  std::uint8_t file = 0;      // Among those of its store.

  [[nodiscard]] bool is_collection() const { return type == Type::List || type == Type::Mapping; }
  // Each is empty for a node of another type.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::span<Node> items() const;
  [[nodiscard]] std::span<Entry> entries() const;
  // Null if there is none.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  [[nodiscard]] std::string_view text_at(std::string_view key) const;
};

struct Entry {
  Node key;
  Node value;
};

inline std::string_view Node::text() const { return {static_cast<const char*>(contents), is_collection() ? 0 : size}; }
inline std::span<Node> Node::items() const { return {static_cast<Node*>(contents), type == Type::List ? size : 0}; }
inline std::span<Entry> Node::entries() const {
  return {static_cast<Entry*>(contents), type == Type::Mapping ? size : 0};
}

// Owns the nodes of one file, or of a document that was put together from several. It does not have their text, so no
// message about them can quote a line of it.
class Store {
 public:
  explicit Store(std::string file_name = {});
  // For a changed copy, which shares whatever it does not change.
  explicit Store(std::shared_ptr<const Store> original);

  // Each is `node` with a copy of these contents.
  Node with_text(Node node, std::string_view text);
  Node with_items(Node node, std::span<const Node> items);
  Node with_entries(Node node, std::span<const Entry> entries);
  const Node* keep(const Node& node);

  // For Node::file. Once there are no more numbers, that of the first.
  std::uint8_t number_of(const std::string& file_name);

  [[nodiscard]] Span span(int line, int column) const { return {files_.front(), line, column}; }
  [[nodiscard]] Span span(const Node& node) const { return {files_[node.file], node.line, node.column}; }

 private:
  template <typename Element>
  Node with(Node node, std::span<const Element> contents);

  std::vector<std::shared_ptr<const SourceFile>> files_;
  std::shared_ptr<const Store> original_;
  std::pmr::monotonic_buffer_resource memory_;
};

// A node that keeps its store alive. Two are equal if they are the same node.
struct Value {
  std::shared_ptr<const Store> store{};
  const Node* node = nullptr;

  explicit operator bool() const { return node != nullptr; }
  bool operator==(const Value& other) const { return node == other.node; }
};

}  // namespace kr::kube::yaml
