#include "kube/scenario/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "kube/scenario/strays.hpp"
#include "kube/tools/kustomize.hpp"

namespace kr::kube {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScenarioFolder = "models/scenarios";
constexpr std::string_view kOtherExtension = "its name does not end in .yaml, .yml or .json";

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

std::vector<Path> files_named_in(const Variant& variant, const Path& scenario, const Files& files) {
  std::vector<Path> paths;
  for (const NamedPath& named : variant.manifests) {
    const std::vector<Path> below = files.is_directory(named.path) ? files.list(named.path) : std::vector<Path>();
    std::ranges::copy_if(below, std::back_inserter(paths), is_manifest);
    paths.push_back(named.path);
  }
  for (const std::string& event : variant.events.texts()) {
    if (event.starts_with("apply:") || event.starts_with("sync:"))
      paths.push_back(scenario.sibling(event.substr(event.find(':') + 1)));
  }
  if (variant.nodes) paths.push_back(scenario.sibling(variant.nodes.text()));
  return paths;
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
  return parsed_.emplace(key, documents_in(files_.load(path, named_at))).first->second;
}

const std::vector<Field>& DocumentCache::rendered(const Path& path, const ChartOptions& options) {
  const auto key = std::pair(identity(path), options);
  if (const auto known = rendered_.find(key); known != rendered_.end()) return known->second;
  return rendered_[key] = is_chart(path.name) ? render_chart(path.name, options) : build_kustomization(path.name);
}

bool Sources::add_rendered(Path path) {
  if (path.in_library) return false;
  if (is_one_of(path.name.filename().string(), {"Chart.yaml", "kustomization.yaml", "kustomization.yml"}))
    path.name = (path.name / "..").lexically_normal();
  if (!is_chart(path.name) && !kustomization_in(path.name)) return false;
  has_a_chart_ = has_a_chart_ || is_chart(path.name);
  if (seen_.insert(identity(path)).second)
    std::ranges::copy(cache_->rendered(path, charts_), std::back_inserter(manifests_));
  return true;
}

// Its bases and patches, taken as they stand, are not what any cluster would be given.
void Sources::refuse_if_it_needs_rendering(const Path& directory) const {
  if (directory.in_library) return;
  std::set<fs::path> folders;
  for (const Path& path : cache_->files().list(directory)) folders.insert(path.name.parent_path());
  std::vector<std::string> found;
  for (const fs::path& folder : folders) {
    const bool is_a_subchart = folder.parent_path().filename() == "charts" && is_chart(folder / "../..");
    if ((is_chart(folder) && !is_a_subchart) || kustomization_in(folder)) found.push_back(folder.string());
  }
  if (found.empty()) return;
  refuse("needs-rendering",
         fmt::format("'{}' holds Helm charts or Kustomize folders, which have to be rendered", directory.name.string()),
         {}, "run kuberace on the one that you deploy: " + abridged(found));
}

std::vector<Field> Sources::manifests_of(const NamedPath& target, const std::vector<std::string>& values) const {
  Sources other(*cache_, charts_);
  other.charts_.values = values;
  other.add_target(target.path.name.string());
  if (other.scenario_ || !other.models_.empty())
    refuse("bad-event", fmt::format("'{}' has more than manifests", target.path.name.string()), target.named_at);
  return other.manifests_;
}

void Sources::add_target(const std::string& target) {
  const Files& files = cache_->files();
  const Path path{target};
  if (files.exists(path) && add_rendered(path)) return;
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
    if (add_rendered(named.path)) continue;
    if (files.is_directory(named.path)) {
      refuse_if_it_needs_rendering(named.path);
      for (const Path& path : files_below(named, is_manifest, ".yaml, .yml or .json")) {
        add_documents(path, Found::InDirectory, named.named_at);
      }
      note_strays(named.path, kOtherExtension);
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
  spoken_for_.insert(identity(file.path));
  if (!named_.contains(identity(file.path))) {
    std::erase_if(manifests_,
                  [&](const Field& manifest) { return manifest.span().file == documents.front().span().file; });
  }
  return documents;
}

std::vector<std::string> Sources::ignored() const {
  const Files& files = cache_->files();
  std::vector<std::string> lines = ignored_;
  std::set<std::string> settled = spoken_for_;
  for (const auto& [path, reason] : strays_) {
    const std::string name = identity(path);
    if (seen_.contains(name) || !settled.insert(name).second || !could_be_manifest(path, files)) continue;
    lines.push_back(printable(fmt::format("{}:1: not loaded, as {}", path.name.string(),
                                          files.exists(path) ? reason : "it is a link that leads nowhere")));
  }
  return lines;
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
  note_strays(directory, has_scenario ? "the scenario does not name it" : kOtherExtension);
  if (has_scenario) {
    for (const Variant& variant : scenario_.value().variants) {
      for (const Path& path : files_named_in(variant, scenario_->file, cache_->files()))
        spoken_for_.insert(identity(path));
    }
    return;
  }
  refuse_if_it_needs_rendering(directory);
  for (const Path& path : paths) {
    if (is_model(path)) {
      add_model(path);
    } else {
      add_documents(path, Found::InDirectory);
    }
  }
}

void Sources::note_strays(const Path& directory, std::string_view reason) {
  if (directory.in_library) return;
  for (const Path& path : cache_->files().list(directory)) strays_.push_back({path, reason});
  for (const Path& path : hidden_files(directory.name)) strays_.push_back({path, "it is hidden"});
}

void Sources::add_model(const Path& path) {
  if (seen_.insert(identity(path)).second) models_.push_back(path);
}

void Sources::add_documents(const Path& path, Found found, const Span& named_at) {
  if (found == Found::ByName) named_.insert(identity(path));
  if (!seen_.insert(identity(path)).second) return;
  const std::vector<Field>& documents = cache_->documents(path, named_at);
  if (documents.empty() && found == Found::ByName) refuse_empty(path);
  if (documents.empty() && !is_standard_output(path)) ignored_.push_back(printable(shown_name(path) + ":1: empty"));
  for (const Field& document : documents) {
    if (is_own_output(document)) {
      if (found == Found::InDirectory) continue;
      refuse("not-a-manifest", "this is a trace, a report or a baseline that kuberace wrote", document.span(),
             "'kuberace replay' and 'kuberace render' take a trace");
    }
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
