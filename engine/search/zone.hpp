// A zone: the readings that some clocks can have together, as bounds on each clock and on each difference of two
// (Dill's difference-bound matrix). Time is whole milliseconds, so every bound includes its end. Unlike ticks, a zone
// costs the same whether a wait is a second or an hour.
#pragma once

#include <optional>
#include <vector>

#include "base/units.hpp"
#include "core/expr.hpp"

namespace kr::search {

// The greatest constants that a clock is ever compared with, as `after` and as `within`; -1 if it never is.
struct Ceilings {
  Millis after = -1;
  Millis within = -1;
};

class Zone {
 public:
  // A clock is known by its action. Only those that are running are in the zone, in ascending order.
  [[nodiscard]] const std::vector<int>& clocks() const { return clocks_; }
  [[nodiscard]] bool has(int clock) const { return std::ranges::binary_search(clocks_, clock); }
  [[nodiscard]] core::Range reading(int clock) const;
  // The most that one clock can be ahead of another. One that is not running may have any reading.
  static constexpr int kZero = -1;  // The clock that is always 0.
  [[nodiscard]] Millis lead(int ahead, int behind) const;
  [[nodiscard]] bool includes(const Zone& other) const;

  // Each returns false, and leaves the zone as it was, if nothing would remain.
  bool at_least(int clock, Millis time) { return constrain(0, index(clock), -time); }
  bool at_most(int clock, Millis time) { return time >= kUnbounded || constrain(index(clock), 0, time); }

  // A zone of new clocks, each of which takes over an old one's reading, or starts at 0 if it has no source.
  struct Heir {
    int clock;
    std::optional<int> source;
  };
  [[nodiscard]] Zone inherited_by(std::vector<Heir> heirs) const;
  void let_time_pass();
  // Forgets what no guard or deadline can tell, which makes the zones finite in number and adds no run: the Extra+ LU
  // of Behrmann, Bouyer, Larsen and Pelanek. There are ceilings for every action.
  void extrapolate(const std::vector<Ceilings>& ceilings);

  // Appends it; and reads one, moving `at` past it.
  void write(std::vector<std::uint64_t>& words) const;
  static Zone read(const std::vector<std::uint64_t>& words, size_t& at);

  bool operator==(const Zone&) const = default;
  friend size_t hash_value(const Zone& zone);

 private:
  [[nodiscard]] size_t size() const { return clocks_.size() + 1; }
  [[nodiscard]] size_t index(int clock) const { return std::ranges::lower_bound(clocks_, clock) - clocks_.begin() + 1; }
  // The most that clock i can exceed clock j by, where clock 0 is always 0. Always as tight as the others imply.
  [[nodiscard]] Millis bound(size_t i, size_t j) const { return bounds_[i * size() + j]; }
  Millis& bound(size_t i, size_t j) { return bounds_[i * size() + j]; }
  bool constrain(size_t i, size_t j, Millis most);
  void tighten_through(size_t via);

  std::vector<int> clocks_;
  std::vector<Millis> bounds_{0};
};

}  // namespace kr::search
