// Syntax from text that has blanks in it: the library's templates, and the code that lowering writes.
#pragma once

#include <fmt/core.h>

#include <map>
#include <utility>

#include "language/syntax/ast.hpp"

namespace kr::operators {

using Row = std::vector<std::string>;
using Lists = std::map<std::string, std::vector<Row>>;

// models/operators/api.kr says how a template is written. A list that is not given has no rows.
syntax::File fill_in(const std::shared_ptr<const SourceFile>& source, const Lists& lists);

// All of the code that is parsed gets the one place, and a part that is put into it keeps its own.
class Quoter {
 public:
  // Each returns the word that stands for the part, any number of times.
  std::string put(syntax::ExprPtr expr);
  std::string put(syntax::TypePtr type);
  std::string put(syntax::Block statements);

  syntax::ExprPtr expression(const Span& span, const std::string& code);
  syntax::Block block(const Span& span, const std::string& code);
  std::vector<syntax::Declaration> declarations(const Span& span, const std::string& code);

 private:
  void fill(auto& syntax);
  std::string next_word() { return fmt::format("${}", words_++); }

  int words_ = 0;
  std::map<std::string, syntax::ExprPtr> expressions_;
  std::map<std::string, syntax::TypePtr> types_;
  std::map<std::string, syntax::Block> blocks_;
};

syntax::ExprPtr string_at(const Span& span, std::string text);

// An enum's values can have any text here.
syntax::Declaration enum_of(const syntax::Name& name, const std::vector<std::string>& values);

}  // namespace kr::operators
