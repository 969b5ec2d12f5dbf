// Events that delete an object, or a namespace with all that is in it.
#pragma once

#include "kube/objects/events/ledger.hpp"

namespace kr::kube {

void add_deletion(const Event& event, Ledger& ledger);

// As a part of that event.
void delete_object(const Origin& origin, size_t event, bool is_pruned, Ledger& ledger);

}  // namespace kr::kube
