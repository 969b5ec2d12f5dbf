// An aim's advice, in the terms of one world.
#pragma once

#include "language/evaluate/stepper.hpp"
#include "runs/steer/aim.hpp"

namespace kr::steer {

using core::Int;
using evaluate::Family;
using evaluate::Instance;
using Binding = std::span<const Int>;

// A cue's instances.
struct Pattern {
  int family = -1;                              // If the model has no such action that can ever be taken.
  std::vector<std::vector<Int>> allowed{};      // For each dimension, the best first. Empty for any.
  std::vector<std::optional<Int>> suggested{};  // For each of those that may be anything.
  size_t subject = 0;                           // The dimension that says what it acts on, if it has any.
  bool is_rest = false;

  // How far an instance is from the best, if it is one of them at all.
  [[nodiscard]] std::optional<Int> distance(Binding binding) const;
  [[nodiscard]] bool allows(size_t dimension, Int value) const;
  // Whether an instance of its family acts on the same thing, if perhaps in another way.
  [[nodiscard]] bool is_rivalled_by(Binding binding) const;
};

class Guide {
 public:
  Guide(evaluate::Stepper& stepper, const Aim& aim);

  std::vector<Pattern> script;
  std::optional<size_t> loop_start;
  std::vector<Pattern> preferred;
  std::vector<Pattern> held_back;

  [[nodiscard]] bool has_focus() const { return !focus_.empty(); }
  // Whether a value of a family's dimension is in the focus. Nothing if the focus does not speak of its type.
  [[nodiscard]] std::optional<bool> in_focus(const Family& family, size_t dimension, Int value) const;
  // The dimension that decides whether an instance acts on the focus: the first of its own that can, or else its
  // actor's.
  [[nodiscard]] std::optional<size_t> subject_of(const Family& family) const;
  // Whether any of its values, or any index of these cells, is in the focus. Nothing if none could be.
  [[nodiscard]] std::optional<bool> touches_focus(const Family& family, Binding binding) const;
  [[nodiscard]] std::optional<bool> touches_focus(const std::vector<evaluate::Write>& writes) const;

 private:
  [[nodiscard]] std::optional<bool> in_focus(const std::string& type, Int value) const;

  std::map<std::string, std::set<Int>> focus_;
};

}  // namespace kr::steer
