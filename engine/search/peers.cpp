#include "search/peers.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"

namespace kr::search {

// The last word of a parcel. A farewell has its reason before that, a character in each word.
constexpr core::Word kGoingOn = 0;
constexpr core::Word kFarewell = 1;

std::vector<Parcel> Peers::exchange(std::vector<Parcel> parcels) {
  if (parted_) throw Stopped(*parted_);
  for (Parcel& parcel : parcels) parcel.push_back(kGoingOn);
  parcels = transport(std::move(parcels));
  for (size_t rank = 0; rank < size_; ++rank) {
    Parcel& parcel = parcels[rank];
    const bool has_left = parcel.back() == kFarewell;
    parcel.pop_back();
    if (!has_left) continue;
    parted_ = fmt::format("{}, on rank {}", std::string(parcel.begin(), parcel.end()), rank);
    throw Stopped(*parted_);
  }
  return parcels;
}

void Peers::leave(const std::string& why) {
  if (parted_) return;
  parted_ = why;
  Parcel farewell(why.begin(), why.end());
  farewell.push_back(kFarewell);
  transport(std::vector(size_, farewell));
}

}  // namespace kr::search
