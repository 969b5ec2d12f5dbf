// A best-first search over pairs of a state and a place in the observations.
#pragma once

#include <optional>

#include "runs/conform/frontier.hpp"
#include "runs/conform/relevance.hpp"
#include "search/interpreter/interpreter.hpp"

namespace kr::conform {

// Its runs have only their initial state and their actions.
class Search {
 public:
  enum class End : std::uint8_t { Found, Exhausted, Stalled };
  // A run whose last step would have been observed, in place of the first observation that no run has got past.
  struct Detour {
    core::Run run;
    bool same_object = false;
  };

  Search(const Problem& problem, Budget& budget);

  // It stalls after `patience` more states with no progress, and can then go on. Throws Stopped.
  End go_on(std::uint64_t patience);

  [[nodiscard]] size_t furthest() const { return furthest_; }
  [[nodiscard]] std::uint64_t states() const { return frontier_.size(); }
  [[nodiscard]] core::Run run() const { return frontier_.run_to(goal_); }
  [[nodiscard]] std::vector<Detour> detours() const;
  // To a state in which a step meets a scope limit or an error.
  [[nodiscard]] std::optional<core::Run> cut() const;

 private:
  void read(const core::Word* states, size_t count, std::vector<core::Int>& rows) const;
  [[nodiscard]] Cells row(const std::vector<core::Int>& rows, size_t lane) const;
  void expand(const std::vector<Frontier::Id>& batch);
  void skip_hint(const std::vector<Frontier::Id>& batch);
  void arrive(const core::Word* state, Frontier::Node node, Cells cells);
  void note_cut(const std::vector<Frontier::Id>& batch);
  void note_detour(Frontier::Id from, int action, Cells before, Cells after);

  const Problem& problem_;
  Budget& budget_;
  core::Layout layout_;
  interpreter::Interpreter kernel_;
  interpreter::Tape tape_;
  interpreter::Tape cut_tape_;
  std::vector<interpreter::Register> registers_;
  Relevance relevance_;
  Frontier frontier_;

  size_t furthest_ = 0;
  std::uint64_t states_at_progress_ = 0;
  Frontier::Id goal_ = 0;  // Once one is found.
  std::optional<Frontier::Id> cut_;
  // By the action's family, and then what it does to the observed object.
  std::map<std::vector<core::Int>, std::pair<Frontier::Id, int>> detours_;

  std::vector<core::Word> sources_;
  std::vector<core::Word> successors_;
  std::vector<core::Cause> causes_;
  std::vector<core::Int> before_;
  std::vector<core::Int> after_;
};

}  // namespace kr::conform
