// Turns suspicions into runs of the whole cluster, and keeps the runs.
#pragma once

#include <map>
#include <set>

#include "check/result.hpp"
#include "driver/slices/examiner.hpp"
#include "runs/steer/aim.hpp"

namespace kr::slices {

class Confirmer {
 public:
  // If the subject keeps to some workloads, what blames any other is dropped.
  Confirmer(Whole& whole, const kube::Subject& subject, std::vector<std::string> properties, Budget& budget);

  // Whether there is such a run by now. Once its allowance is spent it tries no more. Throws Stopped.
  bool confirm(const steer::Aim& aim);
  // Tries each suspicion, also by way of those placements. Returns the properties of which some is left.
  std::vector<std::string> pursue(const Opinion& opinion, const std::vector<steer::Aim>& placements);
  // Whether it has a run for every suspicion of the property, and there is one.
  [[nodiscard]] bool bears_out(const check::PropertyResult& property, const Opinion& opinion) const;
  [[nodiscard]] bool has(const std::string& property, const std::optional<Origin>& blamed) const;

  // From a search of the whole that did not finish.
  void adopt(const check::Result& partial);

  // Gives the property its runs, if it has any, and the verdict that they show.
  void attach_runs(check::PropertyResult& property) const;
  // A scope limit may be why a suspicion was not borne out.
  [[nodiscard]] bool was_cut_short() const { return was_cut_short_; }

  // Told of each run that is kept, with its property.
  std::function<void(const std::string&, const trace::Timeline&)> on_kept;

 private:
  [[nodiscard]] bool is_plain(const steer::Aim& aim) const;
  [[nodiscard]] bool is_spent(const std::string& property) const;
  void keep(const std::string& property, trace::Timeline timeline);

  Whole& whole_;
  std::vector<std::string> properties_;
  std::vector<Origin> objects_;
  kube::Effort effort_;
  Budget& budget_;
  std::map<std::string, std::vector<trace::Timeline>> runs_;
  size_t attempts_ = 0;
  size_t failures_ = 0;
  std::multiset<std::string> lately_failed_;  // Each property, as often as it has failed since it last did not.
  std::multiset<std::string> plain_failures_;
  bool was_cut_short_ = false;
};

}  // namespace kr::slices
