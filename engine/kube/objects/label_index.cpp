#include "kube/objects/label_index.hpp"

#include <numeric>
#include <optional>

namespace kr::kube {

LabelIndex::LabelIndex(const std::vector<Workload>& workloads) : count_(workloads.size()) {
  for (size_t index = 0; index < workloads.size(); ++index) {
    const auto add = [&](const Labels& labels) {
      for (const auto& label : labels) {
        std::vector<size_t>& bearers = bearers_[label];
        if (bearers.empty() || bearers.back() != index) bearers.push_back(index);
      }
    };
    add(workloads[index].pod.labels);
    for (const PresentPod& pod : workloads[index].present) {
      if (pod.own_labels) add(*pod.own_labels);
    }
  }
}

std::vector<size_t> LabelIndex::candidates(const LabelSelector& selector) const {
  if (!selector.requirements) return {};
  std::optional<std::vector<size_t>> fewest;
  for (const Requirement& requirement : *selector.requirements) {
    if (requirement.relation != Requirement::Operator::In) continue;
    std::vector<size_t> found;
    for (const std::string& value : requirement.values) {
      const auto bearers = bearers_.find({requirement.key, value});
      if (bearers != bearers_.end()) found.insert(found.end(), bearers->second.begin(), bearers->second.end());
    }
    if (!fewest || found.size() < fewest->size()) fewest = std::move(found);
  }
  if (fewest) return *std::move(fewest);
  std::vector<size_t> all(count_);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace kr::kube
