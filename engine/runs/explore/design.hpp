// A model together with all that it was compiled from, so that it can be compiled again with something added.
#pragma once

#include "base/data.hpp"
#include "core/model.hpp"
#include "language/syntax/ast.hpp"

namespace kr::explore {

// The name of the source file that holds what was typed.
constexpr std::string_view kTypedFile = "typed";

// Properties add no state and no steps, so a state or a run of `model()` is one of every model made here.
class Design {
 public:
  // Throws InputError, as do the rest.
  Design(const syntax::Program& program, Settings settings, Inputs inputs);

  [[nodiscard]] const core::Model& model() const { return model_; }
  [[nodiscard]] const syntax::Program& program() const { return program_; }

  // From the text as it was read, whatever has become of the files since.
  [[nodiscard]] syntax::Program copy_of_program() const;
  [[nodiscard]] core::Model compile(const syntax::Program& edited) const;
  // The file's properties come last in it.
  [[nodiscard]] core::Model with(syntax::File file) const;

 private:
  syntax::Program program_;
  Settings settings_;
  Inputs inputs_;
  core::Model model_;
};

syntax::File parse_typed_file(std::string text);
syntax::ExprPtr parse_typed_expression(std::string text);

}  // namespace kr::explore
