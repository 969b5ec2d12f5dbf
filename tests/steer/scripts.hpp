#pragma once

#include <algorithm>

#include "check/trace/timeline.hpp"
#include "core/model.hpp"
#include "runs/steer/aim.hpp"

namespace steer_test {

inline kr::steer::Aim aim_along(const kr::core::Model& model, const std::string& property,
                                const kr::trace::Timeline& timeline) {
  kr::steer::Aim aim{.property = property, .loop_start = timeline.loop_start};
  for (const kr::trace::Step& step : timeline.steps) {
    const kr::core::Action& action = *std::ranges::find(model.actions, step.id, &kr::core::Action::id);
    aim.script.push_back({.declared = action.declared, .binding = action.binding});
  }
  return aim;
}

}  // namespace steer_test
