#include "language/syntax/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "language/syntax/fields.hpp"
#include "language/syntax/parser.hpp"

namespace kr::syntax {
namespace {

class Importer {
 public:
  explicit Importer(const Files& files) : files_(files) {}

  void build_on(const Program& base) {
    program_.base = &base;
    program_.identities = base.identities;
  }

  void add(const Path& path, const Span& named_at, int depth) {
    if (depth > kDeepestNesting) {
      refuse("too-deep", fmt::format("imports are nested deeper than the limit of {}", kDeepestNesting), named_at);
    }
    std::error_code ignored;
    const auto identity = path.in_library ? path.name : std::filesystem::weakly_canonical(path.name, ignored);
    if (!program_.identities.insert(identity.empty() ? path.name.string() : identity.string()).second) return;
    // A bundled scenario's own models are written as a user's would be.
    File file{files_.read(path, named_at), path.in_library && !path.name.string().starts_with("models/scenarios/")};
    Parser parser(file.source);
    file.declarations = parser.whole_file();
    file.operators = std::move(parser.operators);
    for (const Declaration& declaration : file.declarations) {
      if (declaration.kind != Declaration::Kind::Import) continue;
      add(resolve(declaration.name, path), declaration.name.span, depth + 1);
    }
    program_.files.push_back(std::move(file));
  }

  Program take() {
    // Operators' declarations give some names another meaning, so their lowering comes first, and then does this.
    if (std::ranges::all_of(program_.files, [](const File& file) { return file.operators.empty(); }))
      lower_fields(program_);
    return std::move(program_);
  }

 private:
  [[nodiscard]] Path resolve(const Name& import, const Path& from) const {
    if (import.text.ends_with(".kr")) return from.sibling(import.text);
    if (Path path{"models/" + import.text + ".kr", true}; path.name.parent_path() == "models" && files_.exists(path))
      return path;
    std::vector<std::string> names;
    for (const Path& path : files_.list({"models", true})) {
      if (path.name.parent_path() == "models" && path.name.extension() == ".kr") names.push_back(path.name.stem());
    }
    const std::string hint = suggest(import.text, names);
    refuse("unknown-import", fmt::format("the library has no model '{}'", import.text), import.span,
           hint.empty() ? "import a file of your own by its path, as in \"./other.kr\"" : hint);
  }

  const Files& files_;
  Program program_;
};

}  // namespace

Program load_program(const std::vector<Path>& roots, const Files& files) {
  Importer importer(files);
  for (const Path& root : roots) importer.add(root, {}, 0);
  return importer.take();
}

Program extend_program(const Program& base, const Path& root, const Files& files) {
  Importer importer(files);
  importer.build_on(base);
  importer.add(root, {}, 0);
  return importer.take();
}

Program parse_program(std::string name, std::string text) {
  File file{std::make_shared<SourceFile>(SourceFile{std::move(name), std::move(text)})};
  file.declarations = Parser(file.source).whole_file();
  Program program;
  program.files.push_back(std::move(file));
  lower_fields(program);
  return program;
}

}  // namespace kr::syntax
