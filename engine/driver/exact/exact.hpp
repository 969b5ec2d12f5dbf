// The search of the whole model, with every pod and node by name. It alone finds the shortest runs.
#pragma once

#include "driver/exact/method.hpp"
#include "driver/exact/programs.hpp"

namespace kr::driver {

// How often a check gives workloads more slots, twice as many each time, before it leaves them undecided.
constexpr int kMostEnlargements = 3;

// Whether a run was cut for want of a pod slot, where the user has not set their number.
bool lacks_slots(const check::Result& result, const Settings& settings);

struct Wants {
  bool pods = true;
  bool replicas = true;
  bool nodes = true;
};

// With more slots of those kinds. Nothing if there can be no more.
std::optional<kube::Subject> enlarged(const kube::Subject& subject, const Wants& wants = {});

// Such a limit is no ground for a pass.
void leave_for_want_of_slots(check::Result& result);

// Past so many states it gives up, and the budget is none the worse.
check::Result decide_within(std::optional<std::uint64_t> states, Method& method, const Piece& piece,
                            const check::Options& options, Budget& budget);

// Those that the subject chooses, or else the defaults, as far as the method takes them. Throws InputError for one that
// is unknown or does not apply.
std::vector<std::string> selected_properties(const core::Model& model, const kube::Subject& subject, Method& method);

// It has few enough pods and nodes to be unrolled. Its state may still be too wide.
bool may_be_compiled(const kube::Subject& subject);

// Without the cases that blame a workload that was not chosen. Throws InputError.
core::Model compile_whole(Programs& programs, const kube::Subject& subject, const Variation& variation = {});

// Nothing if a cluster is too large to compile. Throws as check::check does.
std::optional<check::Result> decide_exactly(Programs& programs, const kube::Subject& subject, Method& method,
                                            check::Options options, std::optional<std::uint64_t> states,
                                            Budget& budget);

// What can be blamed on the chosen workloads, and on those with the same budgets.
std::vector<Origin> objects_in_question(const kube::Subject& subject);

bool is_among(const Origin& object, const std::vector<Origin>& objects);

Variation fitted_to(const kube::Subject& subject, Variation variation);

}  // namespace kr::driver
