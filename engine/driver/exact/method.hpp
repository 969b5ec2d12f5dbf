#pragma once

#include "base/budget.hpp"
#include "check/check.hpp"
#include "core/family.hpp"

namespace kr::driver {

// One compiled model whose properties are to be decided: the whole, or a slice of it.
struct Piece {
  const core::Model& model;
  core::Family family;     // Compiles it again, with a variation.
  std::string slice_of{};  // The workloads. Empty for the whole.
  size_t pieces_left = 1;  // At most, and with this one.
};

// How the properties of one piece are decided. This one searches.
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  // Asked of each selected property. One that it does not take is left out of the result.
  virtual bool takes(const core::Property& /*property*/) { return true; }
  // If so, slices are searched without it, and side by side.
  [[nodiscard]] virtual bool searches() const { return true; }
  // In place of a whole model that is never compiled: its parameters, and its properties without their cases.
  virtual void see_outline(const core::Model& /*outline*/) {}
  // As soon as a run of the whole has been steered to a violation. The result has that one run.
  virtual void see_violation(const check::PropertyResult& /*found*/) {}
  virtual check::Result decide(const Piece& piece, const check::Options& options, Budget& budget) {
    return check::check(piece.model, options, budget);
  }
};

}  // namespace kr::driver
