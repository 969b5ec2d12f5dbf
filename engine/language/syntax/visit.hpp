// A declaration as the words that give it its meaning, in order.
#pragma once

#include <functional>

#include "language/syntax/ast.hpp"

namespace kr::syntax {

enum class Word : std::uint8_t {
  Name,    // One that is declared, or is looked up in a scope.
  Member,  // Of a struct, an enum or an actor.
  Fixed    // A number, an operator or the kind of a part.
};

// These leave out comments and places. The first also leaves out what only says things, and what a property blames.
void visit_words(const Declaration& declaration, const std::function<void(Word, const std::string&)>& visit);
void edit_words(Declaration& declaration, const std::function<void(Word, std::string&)>& edit);

}  // namespace kr::syntax
