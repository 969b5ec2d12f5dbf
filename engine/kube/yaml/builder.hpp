// From the events of a parser to documents, as they are written. It knows aliases, and the limits on a file.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "kube/yaml/yaml.hpp"

namespace kr::kube::yaml {

// Keeps its own stack, so that no input can overflow the machine's. Throws InputError.
class Builder {
 public:
  Builder(Store& store, ManagedFields managed_fields) : store_(store), managed_fields_(managed_fields) {}

  // The node has its type and position.
  void scalar(const Node& node, std::string_view text, std::string_view anchor = {});
  void open(const Node& node, std::string_view anchor = {});
  void close();
  void alias(const Node& position, std::string_view anchor);
  // After a syntax error: forgets the document that was under way.
  void abandon();

  [[nodiscard]] bool expects_key() const;
  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] const std::vector<Node>& documents() const { return documents_; }

 private:
  // What a value would come to if its aliases were written out.
  struct Extent {
    size_t values = 0;
    size_t text = 0;
    size_t depth = 0;
  };
  struct Anchored {
    Node node;
    Extent extent;
  };
  struct Open {
    Node node;
    std::string anchor;
    Extent extent;
    size_t first;  // Of its children, in `pending_`.
    bool is_dropped;
    size_t children = 0;
  };

  [[nodiscard]] bool drops_next(std::string_view anchor) const;
  [[nodiscard]] bool is_at_managed_fields() const;
  void check_collection(const Node& position, size_t depth) const;
  Node with_shared_text(Node node, std::string_view text);
  void finish(const Node& node, const Extent& extent, std::string_view anchor);

  Store& store_;
  ManagedFields managed_fields_;
  std::vector<Open> open_;
  std::vector<Node> pending_;  // A mapping has its keys and values here in turn.
  std::vector<Entry> entries_;
  std::map<std::string, Anchored, std::less<>> anchors_;
  std::array<Node, 4096> recent_texts_{};  // By hash. A dump has the same few keys and values over and over.
  Extent written_;
  Extent aliased_;
  std::vector<Node> documents_;
};

}  // namespace kr::kube::yaml
