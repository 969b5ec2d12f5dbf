#include "kube/tools/kustomize.hpp"

#include <fmt/core.h>

#include "kube/tools/layers.hpp"
#include "kube/tools/program.hpp"

namespace kr::kube {

namespace fs = std::filesystem;

std::optional<fs::path> kustomization_in(const fs::path& folder) {
  for (const char* name : {"kustomization.yaml", "kustomization.yml", "Kustomization"}) {
    if (std::error_code ignored; fs::is_regular_file(folder / name, ignored)) return (folder / name).lexically_normal();
  }
  return {};
}

std::vector<Field> build_kustomization(const fs::path& folder) {
  const bool has_kustomize = is_on_the_path("kustomize");
  if (!has_kustomize && !is_on_the_path("kubectl")) {
    refuse("missing-program",
           fmt::format("'{}' is a Kustomize folder, and neither kustomize nor kubectl is on the PATH", folder.string()),
           {}, fmt::format("install one, or give kuberace the output of: kustomize build {}", folder.string()));
  }
  const std::string path = as_local_path(folder.string());
  // Kustomize quotes whole generators, patches and objects, which may be secret.
  const std::regex quotations(R"((`|\{|\[(?!\w+\])|invalid literal source|invalid utf8).*)");
  std::string text = has_kustomize ? output_of("kustomize", {"build", path}, quotations)
                                   : output_of("kubectl", {"kustomize", path}, quotations);
  const Layers layers(folder);
  std::vector<Field> documents;
  for (const yaml::Value& built : yaml::parse({folder.string() + " (as built)", std::move(text)}))
    documents.emplace_back(layers.place(*built.node));
  return documents;
}

}  // namespace kr::kube
