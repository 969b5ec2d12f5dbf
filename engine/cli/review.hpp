#pragma once

#include "cli/supervisor.hpp"
#include "driver/review/summary.hpp"

namespace kr::cli {

Exit run_review(const Arguments& arguments, Supervisor& supervisor);

// Supervises `work`, which asks the reviewer's questions and returns the merged result. Nothing if a model went wrong.
std::optional<report::CheckReport> supervise_review(review::Reviewer& reviewer, review::Workshop& workshop,
                                                    const Arguments& arguments, Supervisor& supervisor,
                                                    const std::function<check::Result(Budget&)>& work);

// What is left for the trials of remedies, if there are to be any.
std::function<std::optional<Budget::Limits>()> limits_for_trials(const Arguments& arguments,
                                                                 const Supervisor& supervisor);

}  // namespace kr::cli
