#include "driver/slices/loose_slices.hpp"

#include <algorithm>
#include <set>

#include "driver/slices/whole.hpp"
#include "kube/objects/relations.hpp"
#include "kube/tables/shape.hpp"

namespace kr::slices {

std::vector<core::Family> loose_slices(driver::Programs& programs, const kube::Subject& subject,
                                       const std::vector<std::string>& varied) {
  Budget budget;
  Whole whole(programs, subject, budget);
  if (has_controller_over_all(whole.cluster()) || whole.lists_any("parameters_of_the_cut", varied)) return {};
  for (size_t workload = 0; workload < whole.cluster().workloads.size(); ++workload) {
    if (!whole.tallies(workload, false).empty()) return {};
  }
  const Cutter cutter(whole.cluster(), whole.strikes());
  std::set<std::string> shapes;
  std::vector<core::Family> pieces;
  for (const kube::Members& family : whole.families()) {
    for (Slice& slice : cutter.named(family, {}, whole.lists_any("sums_over_nodes", subject.properties))) {
      if (!shapes.insert(kube::shape_of(slice.inputs)).second) continue;
      pieces.emplace_back([&, slice = std::move(slice)](const Variation& variation) {
        return programs.compile(programs.of(subject, slice.model), subject.settings, slice.inputs, variation);
      });
    }
  }
  return pieces;
}

}  // namespace kr::slices
