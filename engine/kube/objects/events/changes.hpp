// What it does to the cluster to apply one object, be it new or changed.
#pragma once

#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/events/ledger.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {

// For the objects of one event.
class Changes {
 public:
  Changes(Ledger& ledger, const Owners& owners, bool is_syncing)
      : ledger_(ledger), cluster_(ledger.cluster), notes_(ledger.notes), owners_(owners), is_syncing_(is_syncing) {}

  // `before` is the object of the same name that is already there, if any. False if nothing modelled changes.
  bool apply(const Reading& reading, const Object* before);
  // Once all have been applied.
  void report() const { others_.report(notes_); }

 private:
  void doubt_new_rules(const Reading& reading, const Object* before);
  void doubt_if_claim_returns(const Object& object);
  [[nodiscard]] bool is_fixed_for_a_run(const Object& object) const;
  bool note_lost_keys(const Object& object, const Object* before);
  bool apply_hook(const Reading& reading, const Object* before);
  bool apply_budget(const Reading& reading, const Object* before);
  bool apply_workload(const Reading& reading, const Object* before);

  Ledger& ledger_;
  Cluster& cluster_;
  Notes& notes_;
  const Owners& owners_;
  bool is_syncing_;
  OtherKinds others_;
};

}  // namespace kr::kube
