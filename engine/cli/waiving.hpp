// From --waive and a scenario's `waive` to the verdict that is left.
#pragma once

#include "cli/supervisor.hpp"

namespace kr::cli {

// Every property that the model declares, whether or not it applies.
std::vector<std::string> property_names(const syntax::Program& program);

// The scenario's, and then the command line's. Refuses one that is malformed, ambiguous or of none of `properties`.
std::vector<gate::Waiver> read_waivers(const kube::Subject& subject, const Arguments& arguments,
                                       const std::vector<std::string>& properties);

// Gives the report its waivers, and the verdict that they leave.
void apply_waivers(report::CheckReport& report, std::vector<gate::Waiver> waivers, const Arguments& arguments,
                   const gate::Gaps& gaps);

// Supervises a search, or else `prover`, and applies the subject's and the command line's waivers: to the report, or to
// the one that `words` is given.
std::optional<report::CheckReport> decide_with_waivers(Supervisor& supervisor, const LastWords& words,
                                                       const kube::Subject& subject, const Arguments& arguments,
                                                       driver::Checker& checker, driver::Method* prover = nullptr);

// On standard error, and in `warnings`.
void warn_of_stale(const std::vector<gate::Waiver>& waivers, std::vector<std::string>& warnings);

}  // namespace kr::cli
