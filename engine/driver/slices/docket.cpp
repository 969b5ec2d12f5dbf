#include "driver/slices/docket.hpp"

#include <algorithm>
#include <numeric>

namespace kr::slices {

Docket::Docket(Whole& whole, const kube::Subject& subject)
    : whole_(whole), families_(whole.families()), is_chosen_(families_.size()) {
  std::ranges::stable_sort(families_, {}, [&](const kube::Members& family) { return slots_in(family); });
  const auto is_named = [&](size_t workload) {
    return std::ranges::count(subject.chosen, whole.cluster().workloads[workload].origin) > 0;
  };
  for (size_t family = 0; family < families_.size(); ++family) {
    if (!subject.is_narrowed() || std::ranges::any_of(families_[family], is_named)) choose(family);
  }
}

void Docket::choose(size_t family) {
  if (!is_chosen_[family]) waiting_.insert(std::ranges::lower_bound(waiting_, family), family);
  is_chosen_[family] = true;
}

size_t Docket::slots_in(const kube::Members& family) const {
  return std::transform_reduce(family.begin(), family.end(), size_t{0}, std::plus(),
                               [&](size_t workload) { return whole_.slots_of(workload).size(); });
}

std::vector<size_t> Docket::all_chosen() const {
  std::vector<size_t> families = waiting_;
  for (size_t family = 0; family < families_.size(); ++family) {
    if (is_chosen(family) && !std::ranges::binary_search(waiting_, family)) families.push_back(family);
  }
  return families;
}

size_t Docket::next_batch() const {
  constexpr size_t kMostAtOnce = 32;
  constexpr size_t kSlotsOfASmallOne = 8;
  const auto is_small = [&](size_t family) { return slots_in(families_[family]) <= kSlotsOfASmallOne; };
  return std::clamp<size_t>(std::ranges::count_if(waiting_, is_small), 1, kMostAtOnce);
}

std::vector<Origin> Docket::workloads_in(const std::vector<size_t>& families) const {
  std::vector<Origin> workloads;
  for (const size_t family : families) {
    const auto first = std::ssize(workloads);
    for (const size_t index : families_[family]) {
      const Origin& origin = whole_.cluster().workloads[index].origin;
      const auto is_it = [&](const Origin& each) { return is_same_name(each, origin); };
      if (std::none_of(workloads.begin() + first, workloads.end(), is_it)) workloads.push_back(origin);
    }
  }
  return workloads;
}

}  // namespace kr::slices
