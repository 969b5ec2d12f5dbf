#pragma once

#include "runs/explore/names.hpp"

namespace kr::prompt {

// Lets expressions name Jobs, Deployments and the rest: as NAME, KIND/NAME, NAMESPACE/NAME or KIND/NAMESPACE/NAME.
void name_objects(explore::Design& design, explore::Names& names);

}  // namespace kr::prompt
