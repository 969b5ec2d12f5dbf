// From the syntax tree back to the words of the language.
#pragma once

#include <map>

#include "language/syntax/ast.hpp"

namespace kr::explore {

// On one line, with `replacements` in place of those names wherever they are free.
std::string spell(const syntax::Expr& expr, const std::map<std::string, std::string>& replacements = {});
std::string spell(const syntax::Type& type);

std::string string_literal(std::string_view text);

}  // namespace kr::explore
