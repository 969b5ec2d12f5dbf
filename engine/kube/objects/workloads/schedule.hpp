// A CronJob's schedule, reduced to how far apart its times are.
#pragma once

#include <string>

#include "base/units.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube {

struct Schedule {
  Millis shortest_gap = 0;
  Millis longest_gap = 0;
  std::string time_zone{};  // From a CRON_TZ= or TZ= prefix.
  bool fires = true;        // Not if it names only dates that do not exist. The gaps then mean nothing.
};

// Takes what Kubernetes' parser, ParseStandard of robfig/cron, takes.
Schedule read_schedule(const Field& field);

}  // namespace kr::kube
