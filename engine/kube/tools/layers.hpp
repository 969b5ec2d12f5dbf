// The files of a kustomization, read only to tell where each part of what Kustomize has built was written.
#pragma once

#include <filesystem>

#include "kube/yaml/yaml.hpp"

namespace kr::kube {

class Layers {
 public:
  explicit Layers(const std::filesystem::path& folder);

  // A copy whose places are in those files.
  [[nodiscard]] yaml::Value place(const yaml::Node& built) const;

  // Something that one of the files says about a value.
  struct Mention {
    const yaml::Node* node = nullptr;
    std::string file{};
    int line = 0;                     // Of its key.
    int lines_before = 0;             // For a patch that is written inside a kustomization.
    std::vector<std::string> path{};  // Of a JSON patch: the way from the value in question to `node`.
  };

 private:
  struct Patch {
    Mention mention;
    std::string kind;  // These two are empty if any will do.
    std::string name;
  };

  void add_folder(const std::filesystem::path& folder, int depth);
  void add_patch(const yaml::Node& entry, const std::filesystem::path& kustomization);
  std::vector<Mention> read(const std::filesystem::path& file);
  std::vector<Mention> read(SourceFile file, int lines_before);

  std::vector<yaml::Value> kept_;
  // Each has the innermost first.
  std::vector<Mention> kustomizations_;
  std::vector<Mention> resources_;
  std::vector<Patch> patches_;
};

}  // namespace kr::kube
