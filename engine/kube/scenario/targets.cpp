#include "kube/scenario/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <utility>

#include "base/text.hpp"

namespace kr::kube {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScenarioFolder = "models/scenarios";

std::string extension_of(const Path& path) { return boost::to_lower_copy(path.name.extension().string()); }

bool is_model(const Path& path) { return extension_of(path) == ".kr"; }

bool is_manifest(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

bool is_model_or_manifest(const Path& path) { return is_model(path) || is_manifest(path); }

// The same for every name of one file.
std::string identity(const Path& path) {
  if (path.in_library) return "library:" + path.name.lexically_normal().string();
  std::error_code failure;
  const fs::path canonical = fs::canonical(path.name, failure);
  return "disk:" + (failure || path.name == "-" ? path.name : canonical).string();
}

std::string shown_name(const Path& path) { return path.name == "-" ? "<stdin>" : path.name.string(); }

[[noreturn]] void refuse_empty(const Path& path) {
  refuse("empty-input", "there is no YAML or JSON document here",
         {std::make_shared<SourceFile>(SourceFile{shown_name(path), {}}), 1, 1});
}

bool looks_like_object(const Field& document) {
  return document.is_mapping() && (document["kind"] || (document["apiVersion"] && document["metadata"]));
}

}  // namespace

std::vector<std::string> bundled_scenario_names(const Files& files) {
  std::vector<std::string> names;
  for (const Path& path : files.list({kScenarioFolder, true})) {
    std::string name = path.name.parent_path().lexically_relative(kScenarioFolder).string();
    if (path == bundled_scenario_path(name)) names.push_back(std::move(name));
  }
  return names;
}

Path bundled_scenario_path(const std::string& name) {
  return {fmt::format("{}/{}/scenario.yaml", kScenarioFolder, name), true};
}

const std::vector<Field>& DocumentCache::documents(const Path& path, const Span& named_at) {
  const std::string key = identity(path);
  if (const auto known = parsed_.find(key); known != parsed_.end()) return known->second;
  std::vector<Field> documents;
  for (const yaml::ValuePtr& document : yaml::parse(files_.read(path, named_at))) documents.emplace_back(document);
  return parsed_.emplace(key, std::move(documents)).first->second;
}

void Sources::add_target(const std::string& target) {
  const Files& files = cache_->files();
  const Path path{target};
  if (target != "-" && !files.exists(path)) {
    if (!files.exists(bundled_scenario_path(target))) {
      refuse("unknown-target", fmt::format("'{}' is not a file, a directory or a bundled scenario", target), {},
             suggest_or_list(target, bundled_scenario_names(files), "bundled scenarios"));
    }
    add_documents(bundled_scenario_path(target), Found::ByName);
  } else if (target != "-" && files.is_directory(path)) {
    add_directory(path);
  } else if (is_model(path)) {
    add_model(path);
  } else {
    add_documents(path, Found::ByName);
  }
}

void Sources::add_variant(const Variant& variant) {
  const Files& files = cache_->files();
  // The scenario's files come first, and the other targets add to them.
  const std::vector<Path> other_models = std::exchange(models_, {});
  const std::vector<Field> other_manifests = std::exchange(manifests_, {});
  for (const NamedPath& named : variant.manifests) {
    if (files.is_directory(named.path)) {
      for (const Path& path : files_below(named, is_manifest, ".yaml, .yml or .json")) {
        add_documents(path, Found::InDirectory, named.named_at);
      }
    } else if (is_model(named.path)) {
      refuse("bad-value", "a .kr file is not a manifest", named.named_at, "list it under 'models'");
    } else {
      add_documents(named.path, Found::ByName, named.named_at);
    }
  }
  for (const NamedPath& named : variant.models) {
    if (files.is_directory(named.path)) {
      for (const Path& path : files_below(named, is_model, ".kr")) add_model(path);
    } else if (is_manifest(named.path)) {
      refuse("bad-value", "a YAML or JSON file is not a model", named.named_at, "list it under 'manifests'");
    } else if (!files.exists(named.path)) {
      refuse("unreadable-file", fmt::format("there is no file '{}'", named.path.name.string()), named.named_at);
    } else {
      add_model(named.path);
    }
  }
  models_.insert(models_.end(), other_models.begin(), other_models.end());
  manifests_.insert(manifests_.end(), other_manifests.begin(), other_manifests.end());
}

std::vector<Field> Sources::take_for_event(const NamedPath& file) {
  const std::vector<Field>& documents = cache_->documents(file.path, file.named_at);
  if (documents.empty()) refuse_empty(file.path);
  if (!named_.contains(identity(file.path))) {
    std::erase_if(manifests_,
                  [&](const Field& manifest) { return manifest.span().file == documents.front().span().file; });
  }
  return documents;
}

void Sources::add_directory(const Path& directory) {
  const std::vector<Path> paths = files_below({directory, {}}, is_model_or_manifest, ".yaml, .yml, .json or .kr");
  bool has_scenario = false;
  for (const Path& path : paths) {
    if (path.name.parent_path() / "" == directory.name / "" && holds_scenario(path)) {
      add_documents(path, Found::ByName);
      has_scenario = true;
    }
  }
  if (has_scenario) return;
  for (const Path& path : paths) {
    if (is_model(path)) {
      add_model(path);
    } else {
      add_documents(path, Found::InDirectory);
    }
  }
}

void Sources::add_model(const Path& path) {
  if (seen_.insert(identity(path)).second) models_.push_back(path);
}

void Sources::add_documents(const Path& path, Found found, const Span& named_at) {
  if (found == Found::ByName) named_.insert(identity(path));
  if (!seen_.insert(identity(path)).second) return;
  const std::vector<Field>& documents = cache_->documents(path, named_at);
  if (documents.empty() && found == Found::ByName) refuse_empty(path);
  if (documents.empty()) ignored_.push_back(printable(shown_name(path) + ":1: empty"));
  for (const Field& document : documents) {
    if (is_scenario(document)) {
      add_scenario(document, path);
    } else if (found == Found::ByName || looks_like_object(document)) {
      manifests_.push_back(document);
    } else {
      ignored_.push_back(printable(place(document.span()) + ": not a Kubernetes object"));
    }
  }
}

void Sources::add_scenario(const Field& document, const Path& path) {
  if (scenario_) {
    refuse("two-scenarios", fmt::format("there is already a Scenario at {}", place(scenario_span_)), document.span(),
           "check one scenario at a time");
  }
  scenario_ = read_scenario(document, path);
  scenario_span_ = document.span();
}

bool Sources::holds_scenario(const Path& path) const {
  try {
    return is_manifest(path) && std::ranges::any_of(cache_->documents(path), is_scenario);
  } catch (const InputError&) {
    // A scenario beside it may never use this file. If it is loaded after all, the error comes again.
    return false;
  }
}

std::vector<Path> Sources::files_below(const NamedPath& directory, bool (*wanted)(const Path&),
                                       std::string_view extensions) const {
  std::vector<Path> paths = cache_->files().list(directory.path);
  std::erase_if(paths, [&](const Path& path) { return !wanted(path); });
  if (paths.empty()) {
    refuse("nothing-to-check",
           fmt::format("nothing to check: '{}' has no {} file", directory.path.name.string(), extensions),
           directory.named_at);
  }
  return paths;
}

}  // namespace kr::kube
