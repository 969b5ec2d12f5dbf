// Known findings, which are reported but do not fail a check.
#pragma once

#include "driver/gate/findings.hpp"

namespace kr::gate {

struct Waiver {
  // Untested: the run could not tell whether the finding is still there.
  enum class Status : std::uint8_t { Untested, Stale, Matched };

  Setting written;
  std::string property;
  bool whole = true;               // If not, it covers only `object`,
  std::optional<Origin> object{};  // which is unset if the input has none of that name.
  Status status = Status::Untested;
  std::string why{};  // It did not match.

  [[nodiscard]] bool covers(const std::string& name, const std::optional<Origin>& blamed) const;
};

// The first that covers it, if any does.
const Waiver* waiver_for(const std::vector<Waiver>& waivers, const std::string& property,
                         const std::optional<Origin>& blamed);

// What a run was told to leave out, and so says nothing about.
struct Narrowing {
  bool properties = false;
  bool workloads = false;
};

// Marks the timelines that are waived, and gives each waiver its status.
void match(std::vector<Waiver>& waivers, check::Result& result, const Gaps& gaps, Narrowing narrowing);

// Those that could hide a failure: of a violated property that is not waived as a whole.
Gaps gaps_that_matter(Gaps gaps, const check::Result& result, const std::vector<Waiver>& waivers);

// What is left once the waived findings are set aside. It holds only if nothing else could have been found.
check::Verdict verdict_despite(const std::vector<Waiver>& waivers, const check::Result& result, const Gaps& gaps);

// "the waiver job_finishes (scenario.yaml:9) no longer matches: job_finishes holds".
std::string describe(const Waiver& waiver);

}  // namespace kr::gate
