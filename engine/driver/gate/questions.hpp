// The names of a review's questions, as reports and baselines have them.
#pragma once

#include <array>
#include <string_view>

namespace kr::gate {

constexpr const char* kInstall = "install";
constexpr const char* kChange = "change";  // Only a diff asks it: the new side, applied over the old.
constexpr const char* kRollout = "rollout";
constexpr const char* kDrain = "drain";
constexpr const char* kUpgrade = "upgrade";
constexpr const char* kAutoscalers = "autoscalers";
constexpr const char* kNodeLoss = "node-loss";
constexpr const char* kZoneLoss = "zone-loss";

// Of the change. No model declares it: the loader tells.
constexpr const char* kUpdateIsAccepted = "update_is_accepted";

// The plainest trouble first.
constexpr std::array<std::string_view, 8> kQuestions{kInstall, kChange,      kRollout,  kDrain,
                                                     kUpgrade, kAutoscalers, kNodeLoss, kZoneLoss};

// The same for questions that put a workload to the same test.
inline std::string_view kin_of(std::string_view question) {
  if (question == kChange) return kRollout;
  if (question == kUpgrade) return kDrain;
  return question == kZoneLoss ? kNodeLoss : question;
}

}  // namespace kr::gate
