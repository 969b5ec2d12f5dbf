// Widens a cube that holds none of a listing's points, for as long as that stays so.
#pragma once

#include <boost/dynamic_bitset.hpp>

#include "proof/reach/cube.hpp"
#include "proof/reach/leads.hpp"
#include "proof/reach/listing.hpp"

namespace kr::reach {

class Gaps {
 public:
  // The system has the listing's clocks.
  Gaps(const System& system, const Listing& listing);

  // `point` is in the cube, which does not mention the delay. Nothing if some listed point is in it too, for any
  // values of the unknowns.
  std::optional<Cube> around(Cube cube, const Point& point);

 private:
  using Rows = boost::dynamic_bitset<>;

  [[nodiscard]] std::optional<Lead> lead_in(const Literal& literal, const Point& point, Cube& untimed) const;
  [[nodiscard]] Literal literal_for(const Lead& lead) const;
  [[nodiscard]] std::vector<const search::Zone*> zones_in(const Rows& rows) const;
  [[nodiscard]] Rows rows_within(const std::vector<Lead>& leads) const;

  [[nodiscard]] bool has_few_values(size_t place) const;
  const std::map<Int, Rows>& rows_by_value(size_t place);
  // It fills in only what the literal reads.
  void read(size_t row, const Literal& literal, Point& point) const;
  const Rows& rows_where(const Literal& literal);
  Rows rows_where(const Cube& cube, Rows among);
  // Few of the parts, which together are true in none of the rows, as all of them are.
  std::vector<Cube> fewest(const std::vector<Cube>& parts, const Rows& rows);
  // That the variable has none of the values that it has in the rows.
  Cube unlike(size_t place, const Rows& rows);
  // The cube is true in none of the rows. Each of its bounds is moved out as far as that stays so.
  void stretch(Cube& cube, const Rows& rows);
  // `cube` is true in none of the rows.
  Cube widest(const Cube& cube, const Rows& rows);

  const System& system_;
  const Listing& listing_;
  size_t first_clock_;
  std::map<size_t, std::map<Int, Rows>> columns_;
  std::map<Literal, Rows> truths_;
};

}  // namespace kr::reach
