// From the targets of a command line, and the paths in a scenario, to models and documents.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "kube/scenario/scenario.hpp"
#include "kube/tools/helm.hpp"

namespace kr::kube {

std::vector<std::string> bundled_scenario_names(const Files& files);
Path bundled_scenario_path(const std::string& name);

// Reads each file once, however many variants use it: standard input and pipes cannot be read again.
class DocumentCache {
 public:
  explicit DocumentCache(const Files& files) : files_(files) {}

  [[nodiscard]] const Files& files() const { return files_; }
  const std::vector<Field>& documents(const Path& path, const Span& named_at = {});
  // Of a chart or a Kustomize folder.
  const std::vector<Field>& rendered(const Path& path, const ChartOptions& options);

 private:
  const Files& files_;
  std::map<std::string, std::vector<Field>> parsed_;
  std::map<std::pair<std::string, ChartOptions>, std::vector<Field>> rendered_;
};

// What a request loads. A file counts once, under whatever names it is added. Copy it to add a variant's own files.
class Sources {
 public:
  Sources(DocumentCache& cache, ChartOptions charts) : cache_(&cache), charts_(std::move(charts)) {}

  void add_target(const std::string& target);
  void add_variant(const Variant& variant);
  // The documents of a file that an event applies. If only a directory brought them in, they stop being manifests.
  std::vector<Field> take_for_event(const NamedPath& file);

  // The manifests of a target that is no part of these sources.
  [[nodiscard]] std::vector<Field> manifests_of(const NamedPath& target, const std::vector<std::string>& values) const;

  [[nodiscard]] bool has_a_chart() const { return has_a_chart_; }
  [[nodiscard]] const std::optional<Scenario>& scenario() const { return scenario_; }
  [[nodiscard]] const std::vector<Path>& models() const { return models_; }
  [[nodiscard]] const std::vector<Field>& manifests() const { return manifests_; }
  // What the folders have that could be a manifest, and that nothing has taken so far.
  [[nodiscard]] std::vector<std::string> ignored() const;

 private:
  // A folder may hold YAML that has nothing to do with Kubernetes; a file that was asked for may not.
  enum class Found : std::uint8_t { ByName, InDirectory };
  // A file in a folder, and why the folder did not bring it in, if it did not.
  struct Stray {
    Path path;
    std::string_view reason;
  };

  // False if it is neither a chart nor a Kustomize folder.
  bool add_rendered(Path path);
  void refuse_if_it_needs_rendering(const Path& directory) const;
  void add_directory(const Path& directory);
  void note_strays(const Path& directory, std::string_view reason);
  void add_model(const Path& path);
  void add_documents(const Path& path, Found found, const Span& named_at = {});
  void add_scenario(const Field& document, const Path& path);
  [[nodiscard]] bool holds_scenario(const Path& path) const;
  [[nodiscard]] std::vector<Path> files_below(const NamedPath& directory, bool (*wanted)(const Path&),
                                              std::string_view extensions) const;

  DocumentCache* cache_;
  ChartOptions charts_;
  bool has_a_chart_ = false;
  std::set<std::string> seen_;
  std::set<std::string> named_;       // Those of them that were asked for by name.
  std::set<std::string> spoken_for_;  // By an event, or by any variant.
  std::vector<Stray> strays_;
  std::optional<Scenario> scenario_;
  Span scenario_span_;
  std::vector<Path> models_;
  std::vector<Field> manifests_;
  std::vector<std::string> ignored_;
};

}  // namespace kr::kube
