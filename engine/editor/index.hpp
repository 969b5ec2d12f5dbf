// The compiler's table of symbols for a company of files, any of which may be half typed.
#pragma once

#include <memory>

#include "editor/company.hpp"
#include "language/compile/symbols.hpp"

namespace kr::editor {

class Index {
 public:
  // Whatever the front end refuses is left out, and if that is too much, everything.
  Index(const View& view, const Company& company);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  [[nodiscard]] const syntax::Program& program() const { return program_; }
  [[nodiscard]] const compile::Symbols& symbols() const { return *symbols_; }
  // The model's own, and then, if it has an operator, the built-in kinds.
  [[nodiscard]] const std::vector<const syntax::OperatorDeclaration*>& resources() const { return resources_; }
  // What an operator's objects have, whatever their kind.
  [[nodiscard]] const std::vector<syntax::Name>& fields_of_objects() const { return fields_of_objects_; }
  [[nodiscard]] bool declares(const std::string& name) const;

 private:
  void add_resources(const Files& files);

  syntax::Program program_;
  std::vector<syntax::File> built_in_kinds_;
  std::vector<const syntax::OperatorDeclaration*> resources_;
  std::vector<syntax::Name> fields_of_objects_;
  std::unique_ptr<compile::Symbols> symbols_;
};

}  // namespace kr::editor
