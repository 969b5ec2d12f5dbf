// The library, as an operator's model has it.
#pragma once

#include "language/operators/catalogue.hpp"

namespace kr::operators {

// Those of models/operators. To the lists about reconcilers it adds kinds, primaries, app_kinds, labels and mentioned,
// which have one column, and spec_fields, fields and uid_fields, which have a kind and a path.
std::vector<syntax::File> filled_templates(const Catalogue& catalogue, Lists lists, const Files& library);

// Fits what the program has already to the templates.
void adapt_declarations(Catalogue& catalogue, syntax::Program& program);

// The fields of the view in models/operators/history.kr that a real object has too.
Row paths_in_a_history(const Catalogue& catalogue, const Kind& kind);

}  // namespace kr::operators
