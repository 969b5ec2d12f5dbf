#pragma once

#include "check/smt/certificate.hpp"
#include "proof/solve/grid.hpp"

namespace kr::solve {

// Grows a box from the point, one side at a time, for as long as Z3 shows that `breach` cannot be true in it. Nothing
// if it can be at the point itself. May throw Stopped.
std::optional<Box> widest_box(core::Model& open, Expr breach, const Point& point, const Grid& grid, Budget& budget);

// What the box rests on, for a certificate.
void certify_box(core::Model& open, Expr breach, const Box& box, const std::string& claim,
                 smt::Certificate& certificate);

}  // namespace kr::solve
