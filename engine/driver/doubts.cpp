#include "driver/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "driver/exact/exact.hpp"
#include "kube/objects/object.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/tables/excerpt.hpp"
#include "kube/tables/inputs.hpp"
#include "language/evaluate/world.hpp"

namespace kr::driver {
namespace {

using check::PropertyResult;
using check::Verdict;
using kube::Doubt;
using kube::Sway;

std::vector<Doubt> doubts_in_question(const kube::Subject& subject) {
  std::vector<Doubt> doubts = subject.doubts;
  if (!subject.is_narrowed() || doubts.empty()) return doubts;
  const std::vector<Origin> objects = objects_in_question(subject);
  for (Doubt& doubt : doubts)
    std::erase_if(doubt.workloads, [&](const Origin& workload) { return !is_among(workload, objects); });
  std::erase_if(doubts, [](const Doubt& doubt) { return doubt.workloads.empty(); });
  return doubts;
}

std::map<kube::Identity, Origin> workloads_in(const std::vector<Doubt>& doubts) {
  std::map<kube::Identity, Origin> workloads;
  for (const Doubt& doubt : doubts) {
    for (const Origin& workload : doubt.workloads) workloads.emplace(kube::identity_of(workload), workload);
  }
  return workloads;
}

bool could_prevent(const Doubt& doubt, const trace::Timeline& run) {
  if (doubt.sway == Sway::Hinders || !run.loop_start) return false;
  if (!run.objects.empty() && !is_among(run.objects.front(), doubt.workloads)) return false;
  return doubt.sway == Sway::Rewrites || std::ranges::count(run.steps, "mark_unschedulable", &trace::Step::action) > 0;
}

std::string reason_for(const std::vector<Doubt>& doubts) {
  const std::string others =
      doubts.size() == 1 ? "" : fmt::format(" (and {} under Ignored)", counted(doubts.size() - 1, "more line"));
  return fmt::format("{}; {}{}", doubts.front().remark, doubts.front().way_out, others);
}

void heed(const std::vector<Doubt>& doubts, PropertyResult& property) {
  const bool has_runs = property.verdict == Verdict::Violated && !property.timelines.empty();
  if (has_runs) {
    std::erase_if(property.timelines, [&](const trace::Timeline& run) {
      return std::ranges::any_of(doubts, [&](const Doubt& doubt) { return could_prevent(doubt, run); });
    });
  }
  std::map<kube::Identity, Origin> undecided = workloads_in(doubts);
  const bool is_wholly_open = property.verdict == Verdict::Inconclusive && property.undecided.empty();
  if (property.verdict == Verdict::Holds || (has_runs && property.timelines.empty())) {
    const char* lead = has_runs ? "it fails as modelled, but that may be prevented: " : "";
    property = {.name = property.name,
                .kind = property.kind,
                .note = lead + reason_for(doubts),
                .basis = property.basis,
                .undecided = std::move(property.undecided)};
  } else if (is_wholly_open) {
    return;
  }
  for (const Origin& workload : property.undecided) undecided.erase(kube::identity_of(workload));
  for (const trace::Timeline& run : property.timelines) {
    if (!run.objects.empty()) undecided.erase(kube::identity_of(run.objects.front()));
  }
  for (const auto& [identity, workload] : undecided) property.undecided.push_back(workload);
}

}  // namespace

std::string reason_to_doubt(const kube::Subject& subject) {
  const std::vector<Doubt> doubts = doubts_in_question(subject);
  return doubts.empty() ? "" : reason_for(doubts);
}

std::set<std::string> properties_beyond_doubt(Programs& programs, const kube::Subject& subject) {
  std::map<kube::Identity, Origin> doubted = workloads_in(doubts_in_question(subject));
  // A property of the user's may be about anything.
  if (doubted.empty() || !subject.models.empty()) return {};
  const kube::Cluster& whole = *subject.cluster;
  kube::Members members;
  for (const kube::Members& family : families_in(whole, false)) {
    const auto is_doubted = [&](size_t index) {
      return doubted.contains(kube::identity_of(whole.workloads[index].origin));
    };
    if (std::ranges::any_of(family, is_doubted)) members.insert(members.end(), family.begin(), family.end());
  }
  for (const size_t index : members) doubted.erase(kube::identity_of(whole.workloads[index].origin));
  if (!doubted.empty() || members.size() == whole.workloads.size() || has_controller_over_all(whole)) return {};

  std::ranges::sort(members);
  kube::Cluster part = kube::excerpt_of(whole, members).cluster;
  part.nodes = whole.nodes;
  part.groups = whole.groups;
  part.pods = pod_slots(part);
  Budget unlimited;
  const Inputs inputs = model_inputs(part);
  evaluate::World world(programs.of(subject), subject.settings, inputs, unlimited);
  std::set<std::string> names;
  for (const core::Property& property : world.properties()) {
    if (!property.applies) names.insert(property.name);
  }
  return names;
}

void heed_doubts(const kube::Subject& subject, check::Result& result, const std::set<std::string>& beyond_doubt) {
  const std::vector<Doubt> doubts = doubts_in_question(subject);
  for (PropertyResult& property : result.properties) {
    // A witness of the user's own shows only that the model can get there.
    const bool is_own_witness = property.kind == core::PropertyKind::Reachable && !subject.models.empty();
    if (!doubts.empty() && !is_own_witness && !beyond_doubt.contains(property.name)) heed(doubts, property);
  }
}

}  // namespace kr::driver
