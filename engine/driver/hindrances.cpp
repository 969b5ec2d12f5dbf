#include "driver/hindrances.hpp"

#include <set>

#include "base/text.hpp"
#include "runs/steer/steer.hpp"

namespace kr::driver {

void tell_of_hindrances(Programs& programs, const kube::Subject& subject, check::Result& result, Budget& budget) {
  if (!subject.has_manifests || !programs.is_library_built_in()) return;
  for (check::PropertyResult& property : result.properties) {
    if (property.kind != core::PropertyKind::Reachable || property.verdict == check::Verdict::Holds) continue;
    try {
      const Inputs inputs = inputs_of(subject);
      evaluate::World world(programs.of(subject, "models/why_not.kr"), subject.settings, inputs, budget);
      std::vector<std::string> reasons = steer::last_words(world, "why_not." + property.name, budget);
      std::set<std::string> told;
      std::erase_if(reasons, [&](const std::string& reason) { return !told.insert(reason).second; });
      if (!reasons.empty()) property.note += ". At the end of one, " + abridged(reasons, "; ");
    } catch (const Stopped&) {
      return;
    }
  }
}

}  // namespace kr::driver
