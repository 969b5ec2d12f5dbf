// What comes after the last step of a trace that was meant to go on for ever.
//
// An edit can leave a failure in place and yet spoil the trace's ending: a counter takes a round longer to settle, a
// loop now has a wait in it, or one more step is owed before the run is at rest. So before such a trace is cleared, it
// is carried on: first round its own loop, and then with the steps that fairness and deadlines demand as well.
#pragma once

#include "runs/replay/judge.hpp"

namespace kr::replay {

// For a run that, as it stands, gives the finding `plain`, which shows nothing. If the result shows nothing either,
// `run` may have gained the steps that end its wait.
Finding carry_on(Inspector& inspector, Judge& judge, const core::Property& property, core::Run& run, Finding plain);

}  // namespace kr::replay
