// The families of a cluster, and which of them are still to be judged.
#pragma once

#include "driver/slices/whole.hpp"

namespace kr::slices {

class Docket {
 public:
  Docket(Whole& whole, const kube::Subject& subject);

  // Before any is struck off.
  void choose(size_t family);

  // The smallest first.
  [[nodiscard]] const std::vector<kube::Members>& families() const { return families_; }
  [[nodiscard]] const std::vector<size_t>& waiting() const { return waiting_; }
  void strike_off_the_first() { waiting_.erase(waiting_.begin()); }

  [[nodiscard]] bool is_chosen(size_t family) const { return is_chosen_[family]; }
  // Those that wait come first.
  [[nodiscard]] std::vector<size_t> all_chosen() const;
  // How many of the first that wait to take at once. Only small ones are taken together.
  [[nodiscard]] size_t next_batch() const;
  [[nodiscard]] std::vector<Origin> workloads_in(const std::vector<size_t>& families) const;

 private:
  [[nodiscard]] size_t slots_in(const kube::Members& family) const;

  const Whole& whole_;
  std::vector<kube::Members> families_;
  std::vector<bool> is_chosen_;
  std::vector<size_t> waiting_;
};

}  // namespace kr::slices
