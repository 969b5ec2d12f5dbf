// Searches for the agenda's goals, again and again if need be, until what it finds is real.
#pragma once

#include <memory>
#include <optional>

#include "check/agenda.hpp"
#include "check/refiner.hpp"
#include "check/result.hpp"
#include "check/shortcut.hpp"

namespace kr::check {

class Pursuit {
 public:
  using OnFound = std::function<void(const Purpose&, const core::Run&)>;
  // For each level that has no error. It may ask the refiner for more clocks.
  using OnLevel = std::function<void(search::Space&)>;

  Pursuit(const search::Problem& problem, const std::vector<Purpose>& purposes, Refiner& refiner,
          search::Backends& backends, const Options& options, Budget& budget);

  // Until an error is found or there is no state left; or, unless `thorough`, until every property is decided.
  void run(bool thorough, const OnFound& on_found, const OnLevel& on_level);

  [[nodiscard]] const std::optional<core::Run>& timelock() const { return timelock_; }
  [[nodiscard]] bool exhaustive() const { return exhaustive_; }
  [[nodiscard]] bool has_space() const { return space_ != nullptr; }
  // The one that the verdicts rest on.
  [[nodiscard]] search::Space& space() const { return shortcut_ ? shortcut_->space() : *space_; }
  std::unique_ptr<search::Space> take_space() { return std::move(space_); }
  [[nodiscard]] Stats stats() const;

 private:
  enum class Ending { Error, Decided, NeedsClocks, Exhausted };

  Ending search(bool thorough, const OnFound& on_found, const OnLevel& on_level);
  [[nodiscard]] std::vector<size_t> open_goals() const;
  [[nodiscard]] bool decided() const;
  void try_shortcut();
  bool settle_timelocks();

  const search::Problem& problem_;
  const std::vector<Purpose>& purposes_;
  Refiner& refiner_;
  search::Backends& backends_;
  const Options& options_;
  Budget& budget_;
  std::unique_ptr<search::Space> space_;
  std::unique_ptr<Shortcut> shortcut_;  // Unless it is under way, it has ruled out all that it did not meet.
  bool may_try_shortcut_;
  std::vector<bool> found_;
  std::vector<bool> ruled_out_;
  std::optional<core::Run> timelock_;
  bool exhaustive_ = false;
  bool plainly_passes_ = false;
};

}  // namespace kr::check
