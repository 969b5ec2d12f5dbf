// A model together with all that it was made from, so that it can be compiled again with something added.
#pragma once

#include <string>
#include <string_view>

#include "language/syntax/fields.hpp"
#include "runs/replay/arena.hpp"

namespace kr::explore {

// The name of the source file that holds what was typed.
constexpr std::string_view kTypedFile = "typed";

// Properties add no state and no steps, so a run of the arena is one of every model made here.
class Design {
 public:
  // Throws InputError, as do the rest.
  explicit Design(replay::Arena::Source source);

  replay::Arena& arena() { return arena_; }
  evaluate::Stepper& stepper() { return arena_.stepper(); }
  [[nodiscard]] const core::Model& outline() const { return arena_.outline(); }
  [[nodiscard]] const core::Model& names() const { return names_; }  // As World::names.
  [[nodiscard]] const syntax::Program& program() const { return program_; }
  [[nodiscard]] const syntax::Fields& fields() const { return fields_; }

  // As it would be if it had been loaded with the rest. The next three take it so.
  [[nodiscard]] syntax::File lowered(syntax::File file) const;

  // For a search. These two refuse a model that is too large to compile.
  [[nodiscard]] const core::Model& model() const;
  // The file's properties come last in it.
  [[nodiscard]] core::Model with(syntax::File file) const;

  void check_types(syntax::File file) const;

 private:
  [[nodiscard]] syntax::Program program_with(syntax::File file) const;

  syntax::Program program_;
  syntax::Fields fields_{syntax::Sorts(program_)};
  Budget budget_;  // The world's own, since one that has been stopped is of no more use.
  replay::Arena arena_;
  const core::Model& names_;
};

syntax::File parse_typed_file(std::string text);
syntax::ExprPtr parse_typed_expression(std::string text);

}  // namespace kr::explore
