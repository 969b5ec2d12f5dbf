#include "kube/yaml/trail.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace kr::kube::yaml {
namespace {

using Step = Trail::Step;

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

bool is_name(std::string_view key) {
  constexpr size_t kLongestLabelKey = 317;
  return key.size() <= kLongestLabelKey && std::ranges::all_of(key, [](char c) {
           return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '-' || c == '_' || c == '/';
         });
}

bool is_data(const Trail& trail) {
  return is_one_of(trail.key, {"data", "stringData", "binaryData"}) && trail.step != Step::Document &&
         trail.parent->step == Step::Document;
}

// The `args` of a descheduler's plugin are a mapping of settings.
bool is_secret_list(const Trail& trail) {
  if (trail.key == "args") return trail.node == nullptr || trail.node->type != Type::Mapping;
  return is_one_of(trail.key, {"env", "command", "httpHeaders"});
}

// Each of these says where a secret is, and has none.
bool is_about_a_secret(const Trail& trail) {
  return is_one_of(trail.key, {"name", "valueFrom"}) && trail.parent->step == Step::Item;
}

bool shows_key(const Trail& trail) {
  if (trail.step == Step::Asked) return true;
  if (!is_name(trail.key)) return false;
  const Trail& parent = *trail.parent;
  // The keys of a ConfigMap are the names of files, and it is no place for secrets in any case.
  if (is_data(parent)) return parent.parent->node->text_at("kind") == "ConfigMap";
  return !may_hold_secret(parent) || is_one_of(trail.key, {"name", "value", "valueFrom"});
}

}  // namespace

const std::shared_ptr<const Store>& store_of(const Trail& trail) {
  return trail.parent ? store_of(*trail.parent) : trail.store;
}

std::string path_of(const Trail& trail) {
  if (trail.step == Step::Document) return {};
  const std::string above = path_of(*trail.parent);
  if (trail.step == Step::Item) return fmt::format("{}[{}]", above, trail.index);
  return fmt::format("{}{}{}", above, above.empty() ? "" : ".", shows_key(trail) ? trail.key : "(hidden)");
}

bool may_hold_secret(const Trail& trail) {
  if (trail.step == Step::Document || is_about_a_secret(trail)) return false;
  // An annotation that the program asks for by name is one that it knows.
  const bool is_any_annotation = trail.step == Step::Listed && trail.parent->key == "annotations";
  return is_data(trail) || is_secret_list(trail) || is_any_annotation || may_hold_secret(*trail.parent);
}

bool runs_on(const Node& scalar) {
  constexpr std::array<std::string_view, 4> kSeams{"\n", " -", ": ", "\""};
  std::string_view text = scalar.text();
  text = text.substr(0, text.find_last_not_of(" \n") + 1);
  return scalar.is_folded ||
         std::ranges::any_of(kSeams, [&](std::string_view seam) { return text.find(seam) != std::string_view::npos; });
}

}  // namespace kr::kube::yaml
