// What comes after the last step of a trace that was meant to go on for ever.
//
// An edit can leave a failure in place and yet spoil the trace's ending: a counter takes a round longer to settle, a
// loop now has a wait in it, or more steps are owed before the run is at rest. So before such a trace is cleared, it
// is carried on: first round its own loop, and then with the steps that fairness and deadlines demand as well.
#pragma once

#include "base/budget.hpp"
#include "runs/walk/judge.hpp"

namespace kr::replay {

// For a walker's run that, as it stands, gets the judgement `plain`, which shows nothing. The walker is left with the
// run that the result is about, which may have gained the steps that end its wait.
walk::Judgement carry_on(walk::Walker& walker, const walk::Question& question, std::optional<size_t> loop_start,
                         walk::Judgement plain, Budget& budget);

}  // namespace kr::replay
