#include "editor/company.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "editor/text.hpp"
#include "kube/scenario/strays.hpp"
#include "kube/scenario/targets.hpp"

namespace kr::editor {
namespace {

// These are read at every keystroke, so a dump of a cluster is not among them.
bool is_small_file(const std::filesystem::path& name) {
  constexpr std::uintmax_t kLargestRead = 256 << 10;
  std::error_code ignored;
  return std::filesystem::is_regular_file(name, ignored) && std::filesystem::file_size(name, ignored) <= kLargestRead;
}

// In its folder, and then in the one above.
std::vector<Path> neighbours_of(const Path& path, const Files& files) {
  std::vector<Path> all;
  if (path.in_library) {
    all = files.list({path.name.parent_path(), true});
    std::erase_if(all, [&](const Path& other) { return other.name.parent_path() != path.name.parent_path(); });
    return all;
  }
  for (const std::filesystem::path& folder : {path.name.parent_path(), path.name.parent_path().parent_path()}) {
    const auto before = std::ssize(all);
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
      const Path other{entry->path()};
      if ((kube::is_model(other) || kube::is_manifest(other)) && is_small_file(other.name)) all.push_back(other);
    }
    std::ranges::sort(all.begin() + before, all.end(), {}, &Path::name);
  }
  return all;
}

std::string text_or_nothing(const Path& path, const Files& files) {
  try {
    // Reading a pipe or a device might never end.
    std::error_code ignored;
    return !path.in_library && std::filesystem::is_other(path.name, ignored) ? "" : files.load(path).text;
  } catch (const InputError&) {
    return {};
  }
}

// A scenario that is broken has none: saying what is wrong with it is not this file's business.
std::vector<kube::Variant> variants_in(const Path& path, const Files& files) {
  if (!kube::is_manifest(path) || text_or_nothing(path, files).find("Scenario") == std::string::npos) return {};
  try {
    kube::DocumentCache cache(files);
    for (const kube::Field& document : cache.documents(path)) {
      if (kube::is_scenario(document)) return kube::read_scenario(document, path).variants;
    }
    return {};
  } catch (const InputError&) {
    return {};
  }
}

// Opening a file must not run Helm or Kustomize, and typing must not wait for them.
bool is_quick_to_load(const kube::Variant& variant) {
  const auto is_plain = [](const kube::NamedPath& named) {
    return is_small_file(named.path.name) && !is_one_of(named.path.name.stem().string(), {"Chart", "kustomization"});
  };
  const auto syncs = [](const kube::Field& event) { return event.text().find("sync") != std::string::npos; };
  try {
    return std::ranges::all_of(variant.manifests, is_plain) && std::ranges::none_of(variant.events.items(), syncs);
  } catch (const InputError&) {
    return false;
  }
}

std::vector<Path> models_of(const kube::Variant& variant, const Files& files) {
  std::vector<Path> models;
  for (const kube::NamedPath& named : variant.models) {
    const std::vector<Path> paths = files.is_directory(named.path) ? files.list(named.path) : std::vector{named.path};
    std::ranges::copy_if(paths, std::back_inserter(models),
                         [&](const Path& path) { return kube::is_model(path) && files.exists(path); });
  }
  return models;
}

Company company_of(const std::vector<Path>& models, const Files& files) {
  const auto starts_an_operator = [](const Token& token) {
    return token.column == 1 && is_one_of(token.text, {"resource", "user", "reconciler", "goal"});
  };
  const std::vector<Path> all = with_imports(models, files);
  const bool has_operators = std::ranges::any_of(all, [&](const Path& path) {
    return !path.in_library && std::ranges::any_of(Text(text_or_nothing(path, files)).tokens(), starts_an_operator);
  });
  return {models, has_operators || std::ranges::any_of(all, &Path::in_library), has_operators};
}

}  // namespace

Path imported_by(const Path& from, std::string_view quoted) {
  const std::string name(quoted.substr(1, quoted.size() - 2));
  return name.ends_with(".kr") ? from.sibling(name) : Path{"models/" + name + ".kr", true};
}

std::vector<Path> with_imports(const std::vector<Path>& roots, const Files& files) {
  std::vector<Path> found;
  for (std::vector<Path> waiting = roots; !waiting.empty();) {
    const Path path = std::move(waiting.back());
    waiting.pop_back();
    if (std::ranges::count(found, identity_of(path)) > 0) continue;
    found.push_back(identity_of(path));
    // The library's own imports lead only to the library.
    if (path.in_library && path.name.parent_path() == "models") continue;
    const Text text(text_or_nothing(path, files));
    for (size_t i = 1; i < text.tokens().size(); ++i) {
      if (text.spelling(i - 1) == "import" && text.tokens()[i].kind == Token::Kind::String)
        waiting.push_back(imported_by(path, text.spelling(i)));
    }
  }
  return found;
}

Company usual_company(const View& view) {
  if (view.path.in_library) return {{view.path}, true};
  for (const Path& neighbour : neighbours_of(view.path, view.files)) {
    for (const kube::Variant& variant : variants_in(neighbour, view.files)) {
      const std::vector<Path> models = models_of(variant, view.files);
      if (std::ranges::count(with_imports(models, view.files), identity_of(view.path)) == 0) continue;
      Company company = company_of(models, view.files);
      company.has_library = company.has_library || !variant.manifests.empty();
      company.variant = variant.name;
      if (is_quick_to_load(variant)) company.scenario = neighbour.name;
      return company;
    }
  }
  return company_of({view.path}, view.files);
}

std::vector<Company> wider_companies(const View& view, const Company& usual, const std::string& name) {
  const std::vector<Path> known = with_imports(usual.models, view.files);
  const auto may_declare = [&](const Path& path) {
    return std::ranges::count(known, path) == 0 && text_or_nothing(path, view.files).find(name) != std::string::npos;
  };
  std::vector<Company> companies;
  for (const Path& neighbour : neighbours_of(view.path, view.files)) {
    if (!kube::is_model(neighbour)) continue;
    const std::vector<Path> all = with_imports({neighbour}, view.files);
    if (std::ranges::count(all, identity_of(view.path)) > 0 && std::ranges::any_of(all, may_declare))
      companies.push_back(company_of({neighbour}, view.files));
  }
  if (!usual.has_library) companies.push_back({usual.models, true});
  return companies;
}

}  // namespace kr::editor
