// Events that apply a file, stage by stage.
#pragma once

#include "kube/objects/events/ledger.hpp"

namespace kr::kube {

void add_application(const Event& event, Ledger& ledger);

}  // namespace kr::kube
