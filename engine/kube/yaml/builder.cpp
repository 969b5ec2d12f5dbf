#include "kube/yaml/builder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kr::kube::yaml {

void Builder::scalar(const Node& node, std::string_view text, std::string_view anchor) {
  ++written_.values;
  written_.text += text.size();
  const bool keeps_text = node.type != Type::Null && !drops_next(anchor);
  finish(keeps_text ? with_shared_text(node, text) : node, {.values = 1, .text = text.size()}, anchor);
}

void Builder::open(const Node& node, std::string_view anchor) {
  check_collection(node, 1);
  ++written_.values;
  const bool is_dropped = drops_next(anchor) || (anchor.empty() && is_at_managed_fields());
  open_.push_back({node, std::string(anchor), {.values = 1, .depth = 1}, pending_.size(), is_dropped});
}

void Builder::close() {
  Open closed = std::move(open_.back());
  open_.pop_back();
  const std::span<const Node> children = std::span(pending_).subspan(closed.first);
  if (closed.is_dropped) {
    closed.node.type = Type::Null;
  } else if (closed.node.type == Type::List) {
    closed.node = store_.with_items(closed.node, children);
  } else {
    entries_.clear();
    for (size_t i = 0; i + 1 < children.size(); i += 2) entries_.push_back({children[i], children[i + 1]});
    closed.node = store_.with_entries(closed.node, entries_);
  }
  pending_.resize(closed.first);
  finish(closed.node, closed.extent, closed.anchor);
}

void Builder::alias(const Node& position, std::string_view anchor) {
  const auto found = anchors_.find(anchor);
  // The name is not shown: it may be a password that starts with a star.
  if (found == anchors_.end()) {
    refuse("unknown-anchor", "this alias names no anchor that is complete by here", store_.span(position),
           "an anchor must come before its aliases, in the same document; text that starts with '*' needs quotes");
  }
  const auto [node, extent] = found->second;
  if (node.is_collection()) check_collection(position, extent.depth);
  aliased_.values += extent.values;
  aliased_.text += extent.text;
  if (aliased_.values > written_.values + kMostAliasedValues || aliased_.text > written_.text + kMostAliasedText) {
    refuse("too-large",
           fmt::format("aliases repeat more than the limit of {} values or {} MiB of text",
                       fmt::group_digits(kMostAliasedValues), kMostAliasedText >> 20),
           store_.span(position));
  }
  finish(node, extent, {});
}

void Builder::abandon() {
  open_.clear();
  pending_.clear();
}

bool Builder::expects_key() const {
  return !open_.empty() && open_.back().node.type == Type::Mapping && open_.back().children % 2 == 0;
}

// An alias elsewhere may need what has an anchor.
bool Builder::drops_next(std::string_view anchor) const {
  return !open_.empty() && open_.back().is_dropped && anchor.empty();
}

bool Builder::is_at_managed_fields() const {
  if (managed_fields_ == ManagedFields::Keep || open_.size() < 2) return false;
  const auto is_at = [&](const Open& mapping, size_t end, std::string_view key) {
    return mapping.node.type == Type::Mapping && end > mapping.first && pending_[end - 1].text() == key;
  };
  return is_at(open_.back(), pending_.size(), "managedFields") &&
         is_at(open_[open_.size() - 2], open_.back().first, "metadata");
}

void Builder::check_collection(const Node& position, size_t depth) const {
  if (expects_key()) refuse("wrong-type", "a key must be text, not a list or a mapping", store_.span(position));
  if (open_.size() + depth > kDeepestNesting) {
    refuse("too-deep", fmt::format("values are nested deeper than the limit of {}", kDeepestNesting),
           store_.span(position));
  }
}

Node Builder::with_shared_text(Node node, std::string_view text) {
  Node& recent = recent_texts_[std::hash<std::string_view>()(text) % recent_texts_.size()];
  if (recent.text() != text) recent = store_.with_text({}, text);
  node.contents = recent.contents;
  node.size = recent.size;
  return node;
}

void Builder::finish(const Node& node, const Extent& extent, std::string_view anchor) {
  if (!anchor.empty()) anchors_.insert_or_assign(std::string(anchor), Anchored{node, extent});
  if (open_.empty()) {
    if (node.type != Type::Null) documents_.push_back(node);
    anchors_.clear();
    return;
  }
  Open& parent = open_.back();
  ++parent.children;
  if (!parent.is_dropped) pending_.push_back(node);
  parent.extent.values += extent.values;
  parent.extent.text += extent.text;
  parent.extent.depth = std::max(parent.extent.depth, extent.depth + 1);
}

}  // namespace kr::kube::yaml
