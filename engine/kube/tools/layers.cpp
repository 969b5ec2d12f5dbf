#include "kube/tools/layers.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <map>

#include "base/files.hpp"
#include "kube/tools/kustomize.hpp"

namespace kr::kube {
namespace {

namespace fs = std::filesystem;
using Mention = Layers::Mention;
using Mentions = std::vector<Mention>;

std::span<yaml::Node> items_at(const yaml::Node& node, std::string_view key) {
  const yaml::Entry* entry = node.find(key);
  return entry == nullptr ? std::span<yaml::Node>() : entry->value.items();
}

std::string_view name_of(const yaml::Node& object) {
  const yaml::Entry* metadata = object.find("metadata");
  return metadata == nullptr ? std::string_view() : metadata->value.text_at("name");
}

Mention part_of(const Mention& whole, const yaml::Node& part, int line) {
  return {&part, whole.file, whole.lines_before + line, whole.lines_before};
}

std::vector<std::string> steps_of(std::string_view pointer) {
  std::vector<std::string> steps;
  boost::split(steps, pointer, [](char letter) { return letter == '/'; });
  steps.erase(steps.begin());
  for (std::string& step : steps) boost::replace_all(step, "~1", "/");
  return steps;
}

// `part_in` finds the key or the item in a value that is written out.
template <class Find>
Mentions below(const Mentions& mentions, const std::vector<std::string>& steps, const Find& part_in) {
  Mentions found;
  for (Mention mention : mentions) {
    if (mention.path.empty()) {
      if (const std::optional<Mention> part = part_in(mention)) found.push_back(*part);
    } else if (std::ranges::count(steps, mention.path.front()) > 0) {
      mention.path.erase(mention.path.begin());
      found.push_back(std::move(mention));
    }
  }
  return found;
}

Mentions below_key(const Mentions& mentions, std::string_view key) {
  return below(mentions, {std::string(key)}, [&](const Mention& mention) -> std::optional<Mention> {
    const yaml::Entry* entry = mention.node->find(key);
    if (entry == nullptr) return {};
    return part_of(mention, entry->value, entry->key.line);
  });
}

// Lists are merged by name, where their items have one.
Mentions below_item(const Mentions& mentions, std::span<yaml::Node> built, size_t index) {
  const std::string_view name = built[index].text_at("name");
  return below(mentions, {std::to_string(index), index + 1 == built.size() ? "-" : ""},
               [&](const Mention& mention) -> std::optional<Mention> {
                 const std::span<yaml::Node> items = mention.node->items();
                 for (size_t at = 0; at < items.size(); ++at) {
                   if (name.empty() ? at == index : items[at].text_at("name") == name)
                     return part_of(mention, items[at], items[at].line);
                 }
                 return {};
               });
}

class Copier {
 public:
  Copier(const Mentions& kustomizations, yaml::Store& store) : kustomizations_(kustomizations), store_(store) {}

  yaml::Node copy(yaml::Node node, std::string_view key, const Mentions& mentions, const Mention& around) {
    const Mention author = author_of(node, key, mentions).value_or(around);
    put(node, author);
    if (!node.is_collection()) return store_.with_text(node, node.text());
    const yaml::Node built = node;
    node = node.type == yaml::Type::List ? store_.with_items(node, node.items())
                                         : store_.with_entries(node, node.entries());
    for (size_t at = 0; at < node.items().size(); ++at)
      node.items()[at] = copy(built.items()[at], {}, below_item(mentions, built.items(), at), author);
    for (auto& [name, value] : node.entries()) {
      value = copy(value, name.text(), below_key(mentions, name.text()), author);
      name = store_.with_text(name, name.text());
      name.line = value.line;
      name.file = value.file;
    }
    return node;
  }

 private:
  void put(yaml::Node& node, const Mention& author) {
    node.line = author.line;
    node.file = store_.number_of(author.file);
  }

  // A mapping or a list belongs to the first file that has it, and a scalar to the last that gives it this value.
  [[nodiscard]] std::optional<Mention> author_of(const yaml::Node& built, std::string_view key,
                                                 const Mentions& mentions) const {
    static const std::map<std::string_view, std::string_view> transformers{
        {"replicas", "replicas"}, {"image", "images"}, {"namespace", "namespace"}};
    std::optional<Mention> first;
    std::optional<Mention> agreeing;
    for (const Mention& mention : mentions) {
      if (!mention.path.empty()) continue;
      if (!first) first = mention;
      if (!built.is_collection() && mention.node->text() == built.text()) agreeing = mention;
    }
    if (agreeing) return agreeing;
    const Mentions setters = transformers.contains(key) ? below_key(kustomizations_, transformers.at(key)) : Mentions();
    return setters.empty() ? first : setters.back();
  }

  const Mentions& kustomizations_;
  yaml::Store& store_;
};

}  // namespace

Layers::Layers(const fs::path& folder) { add_folder(folder, 0); }

std::vector<Mention> Layers::read(SourceFile file, int lines_before) {
  const std::string name = file.name;
  Mentions documents;
  try {
    for (const yaml::Value& document : yaml::parse(std::move(file)))
      documents.push_back({kept_.emplace_back(document).node, name, lines_before + document.node->line, lines_before});
  } catch (const InputError&) {
    // Kustomize has accepted it, so all that is lost is some precision.
    return {{kept_.emplace_back(yaml::parse({name, "unread: true"}).front()).node, name, 1}};
  }
  return documents;
}

// A remote resource is not on the disk.
std::vector<Mention> Layers::read(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) ? read(Files().load({file.lexically_normal()}), 0) : Mentions();
}

void Layers::add_folder(const fs::path& folder, int depth) {
  constexpr int kDeepest = 32;
  const std::optional<fs::path> file = kustomization_in(folder);
  if (!file || depth > kDeepest) return;
  for (const Mention& kustomization : read(*file)) {
    for (const char* key : {"bases", "resources", "components"}) {
      for (const yaml::Node& item : items_at(*kustomization.node, key)) {
        add_folder(folder / item.text(), depth + 1);
        std::ranges::move(read(folder / item.text()), std::back_inserter(resources_));
      }
    }
    for (const char* key : {"patchesStrategicMerge", "patches", "patchesJson6902"}) {
      for (const yaml::Node& item : items_at(*kustomization.node, key)) add_patch(item, *file);
    }
    kustomizations_.push_back(kustomization);
  }
}

void Layers::add_patch(const yaml::Node& entry, const fs::path& kustomization) {
  const yaml::Entry* written = entry.find("patch");
  const yaml::Entry* target = entry.find("target");
  const Mentions documents =
      written != nullptr
          ? read({kustomization.string(), std::string(written->value.text())}, written->key.line)
          : read(kustomization.parent_path() / (entry.is_collection() ? entry.text_at("path") : entry.text()));
  for (const Mention& document : documents) {
    const std::string kind((target != nullptr ? target->value : *document.node).text_at("kind"));
    const std::string name(target != nullptr ? target->value.text_at("name") : name_of(*document.node));
    if (!document.node->entries().empty()) patches_.push_back({document, kind, name});
    for (const yaml::Node& operation : document.node->items()) {
      const yaml::Entry* value = operation.find("value");
      if (value == nullptr) continue;
      patches_.push_back({part_of(document, value->value, operation.line), kind, name});
      patches_.back().mention.path = steps_of(operation.text_at("path"));
    }
  }
}

// A name may have gained a prefix and a suffix, so the longest one inside it is taken for the original.
yaml::Value Layers::place(const yaml::Node& built) const {
  const std::string_view kind = built.text_at("kind");
  const std::string_view name = name_of(built);
  const Mention* base = nullptr;
  for (const Mention& resource : resources_) {
    const std::string_view own = name_of(*resource.node);
    if (resource.node->text_at("kind") == kind && name.find(own) != std::string_view::npos &&
        (base == nullptr || own.size() > name_of(*base->node).size()))
      base = &resource;
  }
  Mentions mentions;
  if (base != nullptr) mentions.push_back(*base);
  const std::string_view original = base != nullptr ? name_of(*base->node) : name;
  for (const Patch& patch : patches_) {
    const bool names_it = patch.name.find(original) != std::string::npos && name.find(patch.name) != std::string::npos;
    if ((patch.kind.empty() || patch.kind == kind) && (patch.name.empty() || names_it))
      mentions.push_back(patch.mention);
  }
  const Mention& home = base != nullptr ? *base : kustomizations_.back();
  const auto store = std::make_shared<yaml::Store>(home.file);
  return {store, store->keep(Copier(kustomizations_, *store).copy(built, {}, mentions, home))};
}

}  // namespace kr::kube
