// All that has to be known of the whole cluster before its families can be judged one at a time.
#pragma once

#include "driver/slices/examiner.hpp"

namespace kr::slices {

using FamilyTest = std::function<bool(size_t family)>;

struct Survey {
  struct Prospect {
    Surroundings around{};
    std::vector<Race> races{};
    std::vector<steer::Aim> aims{};  // At placements that leave one of its pods no node for good.
  };

  // On properties that no slice can decide, or not alone.
  struct Ruling {
    const char* list;                // Of those properties, in models/slices.
    std::string doubt{};             // Empty if they hold, or a state is out of reach.
    std::vector<size_t> families{};  // Those that the doubt is about. None if it is about the whole.
    std::vector<steer::Aim> aims{};
    bool is_vacuous = false;
  };

  std::vector<Prospect> prospects;  // By family.
  // If set, pods can be preempted, turned away by a kubelet or left on a deleted machine. No slice of a family stands
  // for that, so none can show that anything holds.
  std::string obstacle{};
  std::vector<steer::Aim> aims{};  // At the obstacle.
  std::vector<Race> idle_races{};
  bool has_every_race = false;  // They then decide what is about them alone, whatever the obstacle.
  std::vector<Ruling> rulings{};
  std::vector<std::string> account{};  // Of what removes nodes or evicts pods.
  size_t questions = 0;
  bool grows = false;
};

// Whether no family can hinder another, as far as that can be told without a search. These two throw Stopped.
bool is_plainly_calm(Whole& whole, Examiner& examiner, Budget& budget);

// The prospects of a family that is not judged may be worse than need be.
Survey survey(const std::vector<kube::Members>& families, const FamilyTest& is_judged, Whole& whole, Examiner& examiner,
              Budget& budget);

}  // namespace kr::slices
