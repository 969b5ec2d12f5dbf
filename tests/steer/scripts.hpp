#pragma once

#include "runs/replay/follow.hpp"
#include "runs/steer/aim.hpp"

namespace steer_test {

inline kr::steer::Aim aim_along(const kr::core::Model& model, const std::string& property,
                                const kr::trace::Timeline& timeline) {
  kr::steer::Aim aim{.property = property, .loop_start = timeline.loop_start};
  for (const int action : kr::replay::actions_of(model, timeline))
    aim.script.push_back({.declared = model.actions[action].declared, .binding = model.actions[action].binding});
  return aim;
}

}  // namespace steer_test
