// Spares trying each selector on each workload, of which a large cluster has thousands.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

class LabelIndex {
 public:
  explicit LabelIndex(const std::vector<Workload>& workloads);

  // The index of each workload whose template or live pod the selector matches, and perhaps of others, or twice.
  [[nodiscard]] std::vector<size_t> candidates(const LabelSelector& selector) const;

 private:
  size_t count_;
  std::map<std::pair<std::string, std::string>, std::vector<size_t>> bearers_;
};

}  // namespace kr::kube
