#include "kube/scenario/strays.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <fstream>
#include <set>

namespace kr::kube {
namespace {

std::string extension_of(const Path& path) { return boost::to_lower_copy(path.name.extension().string()); }

bool is_nearly_object(const yaml::Node& node) {
  static const std::set<std::string> usual{"apiversion", "kind", "metadata", "spec", "items"};
  const auto is_usual = [](const yaml::Entry& entry) {
    return usual.contains(boost::to_lower_copy(std::string(entry.key.text())));
  };
  return node.find("kind") != nullptr || std::ranges::count_if(node.entries(), is_usual) >= 2;
}

std::string_view text_below(const yaml::Node& node, std::string_view outer, std::string_view inner) {
  const yaml::Entry* entry = node.find(outer);
  return entry == nullptr ? std::string_view() : entry->value.text_at(inner);
}

bool is_own_sarif(const yaml::Node& document) {
  const yaml::Entry* runs = document.find("runs");
  return runs != nullptr && std::ranges::any_of(runs->value.items(), [](const yaml::Node& run) {
           const yaml::Entry* tool = run.find("tool");
           return tool != nullptr && text_below(tool->value, "driver", "name") == "kuberace";
         });
}

// Spares the parsing of programs, pictures and the like.
bool mentions_api_version_early(std::ifstream& file) {
  std::string start(size_t{1} << 16, '\0');
  file.read(start.data(), std::ssize(start));
  start.resize(static_cast<size_t>(file.gcount()));
  std::erase(start, '\0');  // Which leaves the ASCII of UTF-16.
  return start.find("apiVersion") != std::string::npos;
}

}  // namespace

bool is_model(const Path& path) { return extension_of(path) == ".kr"; }

bool is_manifest(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

bool looks_like_object(const Field& document) {
  const yaml::Node& node = *document.value().node;
  const auto is_object = [](const yaml::Node& item) {
    return item.find("kind") != nullptr && item.find("apiVersion") != nullptr;
  };
  return is_nearly_object(node) || std::ranges::any_of(node.items(), is_object);
}

bool is_own_output(const Field& document) {
  const yaml::Node& node = *document.value().node;
  if (node.find("apiVersion") != nullptr) return false;
  const auto has = [&](const char* key) { return node.find(key) != nullptr; };
  return node.text_at("format").starts_with("kuberace-") || text_below(node, "#meta", "format") == "ITF" ||
         is_own_sarif(node) ||
         (has("format_version") && std::ranges::any_of(std::array{"verdict", "passed", "outcome", "scenarios"}, has));
}

bool is_standard_output(const Path& path) {
  std::error_code ignored;
  return !path.in_library && std::filesystem::equivalent(path.name, "/dev/stdout", ignored);
}

bool could_be_manifest(const Path& path, const Files& files) {
  if (!files.exists(path) || files.is_directory(path)) return true;
  // To read a pipe might take for ever.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path.name, ignored)) return is_manifest(path);
  // As are web.yaml.orig and web.yaml.j2.
  const bool is_named_so = is_manifest(path) || is_manifest({path.name.stem()});
  std::ifstream file(path.name, std::ios::binary);
  if (!file) return is_named_so;
  if (!is_manifest(path) && !mentions_api_version_early(file)) return false;
  try {
    return std::ranges::any_of(documents_in(files.load(path)), [](const Field& document) {
      return looks_like_object(document) && !is_own_output(document);
    });
  } catch (const InputError&) {
    return is_named_so;
  }
}

}  // namespace kr::kube
