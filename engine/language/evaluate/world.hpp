// A model at any size: nothing is unrolled, and nothing is lowered or built before it is needed.
//
// It takes the program to be well typed, and gives the compiled model's answers wherever that has no error. It finds an
// error only in a value that it needs.
#pragma once

#include <memory>
#include <span>

#include "base/budget.hpp"
#include "core/model.hpp"
#include "language/syntax/ast.hpp"

namespace kr::evaluate {

using core::Int;

class Lowering;
class Stepper;

// Everything here throws Stopped if the budget runs out, after which the world is of no more use; and InputError for
// a bad input table or, with the code "model-error", an error in the model. It is for one thread at a time.
class World {
 public:
  // Members of symmetric types count from 0, and `none` is just below its type's range.
  class Function {
   public:
    // The cells of the result, as core::Type lays them out.
    std::vector<Int> operator()(std::span<const Int> arguments = {}) const;
    std::vector<Int> operator()(std::initializer_list<Int> arguments) const { return (*this)(std::span(arguments)); }
    // The same, and quicker, for a result of one cell.
    [[nodiscard]] Int scalar(std::span<const Int> arguments = {}) const;
    [[nodiscard]] Int scalar(std::initializer_list<Int> arguments) const { return scalar(std::span(arguments)); }

    [[nodiscard]] const std::vector<const core::Type*>& parameters() const;
    [[nodiscard]] const core::Type& result() const;

   private:
    friend World;
    struct Code;
    std::shared_ptr<const Code> code_;
  };

  // The program, the inputs and the budget must outlive it. `sizes` are as a Variation has them.
  World(const syntax::Program& program, const Settings& settings, const Inputs& inputs, Budget& budget,
        std::map<std::string, int> sizes = {});
  World(const syntax::Program&, const Settings&, Inputs&&, Budget&) = delete;
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // A function whose parameters are scalars, or a constant, parameter, input or variable: "spec", "scheduler.feasible".
  // Its actor's indices come first among the arguments. The library's name wins over a user's. It sees the state that
  // the stepper is in, which outside a walk is an initial one.
  Function function(const std::string& name);
  [[nodiscard]] bool declares(const std::string& name) const;
  const core::Type& type(const std::string& name);

  // In the order of their declarations. A property has no cases, trigger or errors.
  std::vector<core::Property> properties();
  std::vector<core::Parameter> parameters();
  std::vector<std::string> assumptions();

  // It has only the strings, the origins, the members of symmetric types, and the types that have been needed so far.
  const core::Model& names();
  std::string format(const core::Type& type, std::span<const Int> cells);
  [[nodiscard]] Origin origin(Int cell) const;

  // The first call builds the state.
  Stepper& stepper();

 private:
  std::unique_ptr<Lowering> lowering_;
  std::unique_ptr<Stepper> stepper_;
};

}  // namespace kr::evaluate
