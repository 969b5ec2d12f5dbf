// What became of a saved trace in today's model.
#pragma once

#include "check/trace/saved.hpp"
#include "report/report.hpp"
#include "runs/replay/replay.hpp"

namespace kr::report {

struct ReplayReport {
  CheckReport subject;  // Its title and assumptions.
  std::vector<trace::Step> recorded;
  replay::Replay replay;
  std::optional<trace::Saved::Checked> checked{};
};

// One line: "step 5 of 6 is now impossible".
std::string gist(const ReplayReport& report);

std::string to_text(const ReplayReport& report);
std::string to_json(const ReplayReport& report);

}  // namespace kr::report
