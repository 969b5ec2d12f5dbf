#include "runs/explore/design.hpp"

#include "language/syntax/parser.hpp"
#include "language/syntax/program.hpp"

namespace kr::explore {
namespace {

syntax::Program parse_again(const syntax::Program& program) {
  syntax::Program copy;
  for (const syntax::File& file : program.files)
    copy.files.push_back({file.source, file.in_library, syntax::Parser(file.source).whole_file()});
  return copy;
}

}  // namespace

Design::Design(replay::Arena::Source source)
    : program_(parse_again(source.program)),
      arena_(
          {program_, std::move(source.settings), std::move(source.inputs), source.variation, source.is_worth_compiling},
          budget_),
      names_(arena_.world().names()) {}

syntax::Program Design::program_with(syntax::File file) const {
  syntax::Program program = parse_again(program_);
  program.files.push_back(std::move(file));
  return program;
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

void Design::check_types(syntax::File file) const { arena_.check_types(program_with(std::move(file))); }

syntax::File parse_typed_file(std::string text) {
  return std::move(syntax::parse_program(std::string(kTypedFile), std::move(text)).files.front());
}

syntax::ExprPtr parse_typed_expression(std::string text) {
  return syntax::Parser(std::make_shared<SourceFile>(SourceFile{std::string(kTypedFile), std::move(text)}))
      .whole_expression();
}

}  // namespace kr::explore
