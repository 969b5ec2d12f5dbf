// From --waive and a scenario's `waive` to the verdict that is left.
#pragma once

#include "cli/supervisor.hpp"

namespace kr::cli {

// Every property that the model declares, whether or not it applies.
std::vector<std::string> property_names(const syntax::Program& program);

// Refuses a name that is none of `properties`.
void require_known(const std::vector<std::string>& names, const std::vector<std::string>& properties);

// The scenario's, the command line's and then the baseline's. Refuses one that is malformed, ambiguous or of none of
// `properties`.
std::vector<gate::Waiver> read_waivers(const kube::Subject& subject, const Arguments& arguments,
                                       const std::vector<std::string>& properties);

// Gives the report its waivers, and the verdict that they leave.
void apply_waivers(report::CheckReport& report, std::vector<gate::Waiver> waivers, const Arguments& arguments,
                   const gate::Gaps& gaps);

// The same for a run that has ended, which may also have a baseline to write, and waivers to warn of.
void settle_waivers(report::CheckReport& report, std::vector<gate::Waiver> waivers, const Arguments& arguments,
                    const gate::Gaps& gaps, Outlet& outlet);

// Supervises a search, or else `prover`, and applies the subject's and the command line's waivers: to the report, or to
// the one that `words` is given.
std::optional<report::CheckReport> decide_with_waivers(Supervisor& supervisor, const LastWords& words,
                                                       const kube::Subject& subject, const Arguments& arguments,
                                                       driver::Checker& checker, driver::Method* prover = nullptr);

// Of those that are stale or expired: on standard error, and in `warnings`.
void warn_of_lapsed(const std::vector<gate::Waiver>& waivers, std::vector<std::string>& warnings);

}  // namespace kr::cli
