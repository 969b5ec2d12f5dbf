// Known findings, which are reported but do not fail a check.
#pragma once

#include "driver/gate/findings.hpp"

namespace kr::gate {

struct Waiver {
  // Untested: the run could not tell whether the finding is still there.
  enum class Status : std::uint8_t { Untested, Stale, Matched, Expired };

  Setting written;
  std::string property;
  bool whole = true;               // If not, it covers only `object`,
  std::optional<Origin> object{};  // which is unset if the input has none of that name.
  Status status = Status::Untested;
  std::string why{};  // It did not match.
  // Of a baseline's entry.
  std::vector<std::string> questions{};  // Empty for all.
  std::vector<std::string> causes{};     // As fields_behind() gives them. Empty for any.
  std::string reason{};
  std::string expires{};  // The last day on which it applies, as in 2030-12-31.

  [[nodiscard]] bool is_about(const check::PropertyResult& result, const std::optional<Origin>& blamed) const;
  // It is about that finding, and not known to be for another cause.
  [[nodiscard]] bool is_for(const check::PropertyResult& result, const std::optional<Origin>& blamed) const;
  [[nodiscard]] bool covers(const check::PropertyResult& result, const std::optional<Origin>& blamed) const {
    return status != Status::Expired && is_for(result, blamed);
  }
};

// The first that covers it, if any does.
const Waiver* waiver_for(const std::vector<Waiver>& waivers, const check::PropertyResult& property,
                         const std::optional<Origin>& blamed);

// Whether the cause of a finding is still of interest: it is not waived, or only for certain causes.
bool needs_a_cause(const std::vector<Waiver>& waivers, const Finding& finding);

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
