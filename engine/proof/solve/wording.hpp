// Values and conditions, as a user would write them.
#pragma once

#include "proof/solve/grid.hpp"
#include "proof/solve/solve.hpp"

namespace kr::solve {

Settings settings_at(const std::vector<Axis>& axes, const Point& point);

// In .kr, and as short as it can be made.
std::string condition_of(const std::vector<Axis>& axes, Grid& grid, Expr set);
std::string condition_of(const std::vector<Axis>& axes, const Grid& grid, const Box& box);

}  // namespace kr::solve
