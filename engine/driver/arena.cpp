#include "driver/arena.hpp"

#include "driver/exact/exact.hpp"
#include "kube/objects/cluster.hpp"

namespace kr::driver {

replay::Arena::Source arena_for(Programs& programs, const kube::Subject& subject, Variation variation) {
  variation.trusts_library = programs.is_library_built_in();
  const kube::Cluster* cluster = subject.cluster.get();
  return {programs.of(subject),
          subject.settings,
          inputs_of(subject),
          std::move(variation),
          cluster == nullptr || std::max(cluster->pods.size(), cluster->nodes.size()) <= kube::kMostSlots,
          subject.chosen.empty() ? std::vector<Origin>() : objects_in_question(subject)};
}

}  // namespace kr::driver
