#include "editor/index.hpp"

#include <algorithm>

#include "driver/exact/programs.hpp"
#include "editor/mending.hpp"
#include "editor/text.hpp"

namespace kr::editor {

Index::Index(const View& view, const Company& company) {
  constexpr int kMostRepairs = 20;
  Files files = view.files;
  files.substitute(view.path, mended(files.load(view.path).text));
  const kube::Subject subject{.has_manifests = company.has_library, .models = company.models};
  for (int repairs = 0; repairs < kMostRepairs; ++repairs) {
    try {
      program_ = driver::Programs(files).parse(subject);
      symbols_ = std::make_unique<compile::Symbols>(program_);
      add_resources(view.files);
      return;
    } catch (const InputError& error) {
      const Span& span = error.diagnostic().span;
      if (!span.file) break;
      const std::string text = mended_at(span.file->text, span.line);
      if (text == span.file->text) break;
      files.substitute(View::path_of(*span.file), text);
    }
  }
  program_ = {};
  symbols_ = std::make_unique<compile::Symbols>(program_);
}

void Index::add_resources(const Files& files) {
  const Path objects{"models/operators/objects.kr", true};
  const auto has_operators = [](const syntax::File& file) { return !file.operators.empty(); };
  if (std::ranges::none_of(program_.files, has_operators) || !files.exists(objects)) return;
  for (const Path& path : files.list(objects.sibling("kinds")))
    built_in_kinds_.push_back(parsed({path.name, mended(files.load(path).text)}));
  for (const std::vector<syntax::File>* each : {&program_.files, &built_in_kinds_}) {
    for (const syntax::File& file : *each) {
      for (const syntax::OperatorDeclaration& declaration : file.operators) {
        if (declaration.kind == syntax::OperatorDeclaration::Kind::Resource) resources_.push_back(&declaration);
      }
    }
  }
  // It is a template, which has no syntax tree until it is filled in.
  const std::shared_ptr<const SourceFile> source = files.read(objects);
  const Text text(source->text);
  size_t at = 0;
  while (at < text.tokens().size() && text.spelling(at, std::min(at + 2, text.tokens().size())) != "struct Object")
    ++at;
  for (; at < text.tokens().size() && text.spelling(at) != "}"; ++at) {
    const Token& token = text.tokens()[at];
    if (text.spelling(at + 1) == ":") fields_of_objects_.push_back(name_of(token, source));
  }
}

bool Index::declares(const std::string& name) const {
  return std::ranges::any_of(symbols_->all(), [&](const compile::Symbol* symbol) {
    const auto is_named = [&](const syntax::Binder& value) { return value.name.text == name; };
    return symbol->name() == name ||
           (symbol->kind() == compile::Declared::Enum && std::ranges::any_of(symbol->declaration->indices, is_named));
  });
}

}  // namespace kr::editor
