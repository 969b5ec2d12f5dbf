#include "driver/witnesses.hpp"

#include <algorithm>

#include "runs/replay/follow.hpp"
#include "runs/steer/steer.hpp"

namespace kr::driver {
namespace {

bool rests_on_a_scale_down(const check::PropertyResult& property) {
  const auto is_the_autoscalers = [](const trace::Step& step) { return step.id.starts_with("autoscaler.scale_down"); };
  return property.kind == core::PropertyKind::Reachable && property.verdict == check::Verdict::Holds &&
         !property.timelines.empty() && std::ranges::any_of(property.timelines.front().steps, is_the_autoscalers);
}

Data positions_below(size_t count) {
  Data::List positions;
  for (size_t position = 0; position < count; ++position) positions.push_back({static_cast<std::int64_t>(position)});
  return {std::move(positions)};
}

bool can_take(evaluate::World& world, const trace::Timeline& run, Budget& budget) {
  walk::Walker walker(world.stepper());
  return !replay::follow(walker, replay::script_of(world.stepper(), run), budget).obstacle;
}

void bear_out(evaluate::World& world, check::PropertyResult& property, Budget& budget) {
  if (can_take(world, property.timelines.front(), budget)) return;
  std::optional<trace::Timeline> run = steer::steer(world, {property.name}, budget);
  property = {.name = property.name, .kind = property.kind};
  if (run) {
    property.verdict = check::Verdict::Holds;
    property.basis = check::Basis::Run;
    property.timelines.push_back(std::move(*run));
  } else {
    property.note = "the other nodes have room in sum for the pods of a node, but no way to place them all was found";
  }
}

}  // namespace

void bear_out_witnesses(Programs& programs, const kube::Subject& subject, check::Result& result, Budget& budget) {
  if (!subject.has_manifests || !programs.is_library_built_in()) return;
  for (check::PropertyResult& property : result.properties) {
    if (!rests_on_a_scale_down(property)) continue;
    Inputs inputs = inputs_of(subject);
    inputs["pod_order"] = positions_below(subject.cluster->pods.size());
    inputs["node_order"] = positions_below(subject.cluster->nodes.size());
    try {
      evaluate::World world(programs.of(subject, "models/packing.kr"), subject.settings, inputs, budget);
      bear_out(world, property, budget);
    } catch (const Stopped& stopped) {
      property = {.name = property.name, .kind = property.kind, .note = stopped.what()};
      if (result.stopped.empty()) result.stopped = stopped.what();
    }
  }
}

}  // namespace kr::driver
