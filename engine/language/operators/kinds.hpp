// What the templates expect of each kind: its types and names, its objects in the manifests, and the user's changes.
#pragma once

#include "language/operators/catalogue.hpp"

namespace kr::operators {

using Declarations = std::vector<syntax::Declaration>;

// These need the names to have been found.
Declarations declare_kind(Catalogue& catalogue, const Kind& kind);
Declarations declare_patterns(Catalogue& catalogue);
// Uid, Finalizer, Text and Labels.
Declarations declare_shared_types(Catalogue& catalogue, const Span& span);

// givens.cpp
Declarations declare_givens(Catalogue& catalogue, const Kind& kind);

// users.cpp
void note_names(Catalogue& catalogue, const syntax::OperatorDeclaration& user);
Declarations declare_user(Catalogue& catalogue, const syntax::OperatorDeclaration& user, size_t number, bool is_first);

std::string uid_of(const Kind& kind, const std::string& name, int life);

inline void append(Declarations& all, Declarations more) { std::ranges::move(more, std::back_inserter(all)); }

}  // namespace kr::operators
