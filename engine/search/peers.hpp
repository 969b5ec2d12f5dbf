// The processes that share a search. Each runs the whole check, step for step, on its own share of the states, and so
// all make the same calls here in the same order. One that has to stop says so in its next call, and then all stop.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/layout.hpp"

namespace kr::search {

using Parcel = std::vector<core::Word>;

class Peers {
 public:
  Peers(size_t rank, size_t size) : rank_(rank), size_(size) {}
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  virtual ~Peers() = default;

  [[nodiscard]] size_t rank() const { return rank_; }
  [[nodiscard]] size_t size() const { return size_; }

  // From a parcel for each rank to one from each. Both throw Stopped once any rank has left.
  std::vector<Parcel> exchange(std::vector<Parcel> parcels);
  std::vector<Parcel> gather(const Parcel& own) { return exchange(std::vector(size_, own)); }

  // Every rank must end with this. Only the first call counts, and none does once another rank has left.
  void leave(const std::string& why);

 protected:
  virtual std::vector<Parcel> transport(std::vector<Parcel> parcels) = 0;

 private:
  size_t rank_;
  size_t size_;
  std::optional<std::string> parted_;
};

}  // namespace kr::search
