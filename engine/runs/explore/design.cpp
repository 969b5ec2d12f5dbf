#include "runs/explore/design.hpp"

#include "language/syntax/parser.hpp"

namespace kr::explore {

Design::Design(replay::Arena::Source source)
    : program_(source.program),
      arena_(
          {program_, std::move(source.settings), std::move(source.inputs), source.variation, source.is_worth_compiling},
          budget_),
      names_(arena_.world().names()) {}

syntax::Program Design::program_with(syntax::File file) const {
  syntax::Program program{.base = &program_};
  program.files.push_back(std::move(file));
  return program;
}

syntax::File Design::lowered(syntax::File file) const {
  syntax::lower_fields(program_, file);
  return file;
}

const core::Model& Design::model() const {
  if (arena_.compiled() != nullptr) return *arena_.compiled();
  refuse("too-large", "that takes a search of every run, and this model is too large for one at the prompt", {},
         "'kuberace check --trace-dir DIR' takes a cluster of any size, and 'load FILE' steps into what it finds");
}

core::Model Design::with(syntax::File file) const {
  const core::Model& plain = model();
  core::Model extended = arena_.compile(program_with(std::move(file)));
  if (!std::ranges::equal(extended.slots, plain.slots, {}, &core::Slot::range, &core::Slot::range) ||
      extended.actions.size() != plain.actions.size() || extended.initial != plain.initial)
    throw InternalError("a question about the model has changed its state or its steps");
  return extended;
}

void Design::check_types(syntax::File file) const {
  const syntax::Program program = program_with(std::move(file));
  try {
    arena_.check_types(program);
  } catch (const InputError& error) {
    // That is quick because it is in miniature, where an array that is written out has too many elements.
    if (error.diagnostic().code != "type" || arena_.compiled() == nullptr) throw;
    std::ignore = arena_.compile(program);
  }
}

syntax::File parse_typed_file(std::string text) {
  syntax::File file{std::make_shared<SourceFile>(SourceFile{std::string(kTypedFile), std::move(text)})};
  file.declarations = syntax::Parser(file.source).whole_file();
  return file;
}

syntax::ExprPtr parse_typed_expression(std::string text) {
  return syntax::Parser(std::make_shared<SourceFile>(SourceFile{std::string(kTypedFile), std::move(text)}))
      .whole_expression();
}

}  // namespace kr::explore
