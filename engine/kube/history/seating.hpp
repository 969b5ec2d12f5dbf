// Which slot each of a workload's real pods has, or each of a CronJob's Jobs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace kr::kube::history {

constexpr size_t kNever = SIZE_MAX;

// By the indices of events.
struct Stay {
  size_t from = 0;
  size_t to = kNever;
};

struct Seating {
  std::vector<size_t> seats{};  // Of each stay.
  size_t count = 0;
  size_t first_reuse = kNever;  // The event at which a seat first gets a second tenant.
};

// A slot can be used again only once every cache has seen its tenant go. So there are `spare` more than are ever
// needed at once, and each newcomer gets the one that has been free for longest. The stays are in the order
// of their starts.
Seating seat(const std::vector<Stay>& stays, size_t spare);

}  // namespace kr::kube::history
