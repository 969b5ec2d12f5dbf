// One run, made as a guide says, and all that was seen on it.
#pragma once

#include <functional>
#include <set>

#include "base/budget.hpp"
#include "check/result.hpp"
#include "runs/walk/judge.hpp"

namespace kr::simulate {

using walk::Instance;

struct Guide {
  size_t initial;
  // The step to try next, whether or not the last could be taken. Nothing ends the run.
  std::function<std::optional<Instance>()> next;
};

// The steps of a run, of which those that cannot be taken are passed over.
struct Specimen {
  size_t initial = 0;
  std::vector<Instance> steps{};

  [[nodiscard]] Guide guide() const;
};

struct Outing {
  std::vector<walk::Finding> findings;     // The first for each question and each object that it blames.
  std::optional<check::ModelError> error;  // It ends the run, and then there are no findings.
  std::optional<Instance> failed;          // The step that the error is in, if it is in one.
  std::set<std::string> limits;
};

// It leaves the walker with the run. `visit` is called in each state. Throws Stopped.
Outing go_out(walk::Walker& walker, const Guide& guide, const std::vector<walk::Question>& questions, Budget& budget,
              const std::function<void()>& visit = {});

}  // namespace kr::simulate
