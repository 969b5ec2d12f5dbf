#include "runs/explore/design.hpp"

#include "language/compile/compile.hpp"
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

Design::Design(const syntax::Program& program, Settings settings, Inputs inputs)
    : program_(parse_again(program)),
      settings_(std::move(settings)),
      inputs_(std::move(inputs)),
      model_(compile::compile(program_, settings_, inputs_)) {}

syntax::Program Design::copy_of_program() const { return parse_again(program_); }

core::Model Design::compile(const syntax::Program& edited) const {
  core::Model model = compile::compile(edited, settings_, inputs_);
  if (!std::ranges::equal(model.slots, model_.slots, {}, &core::Slot::range, &core::Slot::range) ||
      model.actions.size() != model_.actions.size() || model.initial != model_.initial)
    throw InternalError("a question about the model has changed its state or its steps");
  return model;
}

core::Model Design::with(syntax::File file) const {
  syntax::Program program = copy_of_program();
  program.files.push_back(std::move(file));
  return compile(program);
}

syntax::File parse_typed_file(std::string text) {
  return std::move(syntax::parse_program(std::string(kTypedFile), std::move(text)).files.front());
}

syntax::ExprPtr parse_typed_expression(std::string text) {
  return syntax::Parser(std::make_shared<SourceFile>(SourceFile{std::string(kTypedFile), std::move(text)}))
      .whole_expression();
}

}  // namespace kr::explore
