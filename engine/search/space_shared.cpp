// A search among peers. A level goes in rounds: each process expands until it has enough to send, all exchange their
// successors, and each stores those that it owns.
#include <fmt/core.h>

#include "base/error.hpp"
#include "search/identity.hpp"
#include "search/shipment.hpp"
#include "search/space.hpp"

namespace kr::search {

void Space::require_same_search(const Tracking& tracking, bool symmetry) {
  const Identity identity = identity_of(problem_, tracking, symmetry);
  const std::vector<Parcel> all = peers_->gather({identity.begin(), identity.end()});
  const auto odd = std::ranges::find_if(all, [&](const Parcel& other) { return other != all[0]; });
  if (odd == all.end()) return;
  refuse("ranks-differ", fmt::format("rank {} has another model than rank 0", odd - all.begin()), {},
         "every machine needs the same kuberace, files and options");
}

// All the zones of one packed state have one owner, who can then drop those that others include. The hash is mixed
// again, or each owner would use only a part of its table.
size_t Space::owner(const Word* state) const {
  return (mix(hash_words(state, problem_.layout.words)) >> 32) * peers_->size() >> 32;
}

// False once there is enough to send.
bool Space::post(Worker& worker, Block states) {
  constexpr size_t kWordsInRound = 1 << 18;
  const size_t width = words();
  for (const Word* state = states.states; state != states.states + states.count * width; state += width) {
    Parcel& parcel = worker.outbox[owner(state)];
    for (size_t w = 0; w < width; ++w) parcel.push_back(state[w]);
  }
  size_t waiting = 0;
  for (const Parcel& parcel : worker.outbox) waiting += parcel.size();
  return waiting < kWordsInRound;
}

// Returns whether any process has more of the level to expand.
bool Space::deliver(bool has_more) {
  constexpr size_t kStatesInTask = 4096;
  std::vector<Parcel> parcels(peers_->size());
  for (size_t rank = 0; rank < parcels.size(); ++rank) {
    Parcel& parcel = parcels[rank];
    for (Worker& worker : workers_) {
      parcel.insert(parcel.end(), worker.outbox[rank].begin(), worker.outbox[rank].end());
      worker.outbox[rank].clear();
    }
    add_zones(clocks_, words(), parcel);
    parcel.push_back(has_more ? 1 : 0);
    if (rank != peers_->rank()) bytes_sent_ += parcel.size() * sizeof(Word);
  }
  parcels = peers_->exchange(std::move(parcels));
  std::vector<Block> arrived;
  for (Parcel& parcel : parcels) {
    has_more = has_more || parcel.back() != 0;
    parcel.pop_back();
    take_zones(clocks_, words(), parcel);
    const size_t count = parcel.size() / words();
    for (size_t at = 0; at < count; at += kStatesInTask)
      arrived.push_back({&parcel[at * words()], std::min(kStatesInTask, count - at)});
  }
  store_all(arrived, true);
  return has_more;
}

// Returns whether any process has states in the new level.
bool Space::count_all(bool has_level) {
  enum Place { kHasLevel, kStates, kBytesSent, kStepsTaken };
  Parcel own = steps_taken();
  own.insert(own.begin(), {has_level ? 1U : 0U, states_.load(), bytes_sent_});
  const std::vector<Parcel> all = peers_->gather(own);
  elsewhere_ = {};
  states_by_rank_.clear();
  for (size_t rank = 0; rank < all.size(); ++rank) {
    const Parcel& counts = all[rank];
    has_level = has_level || counts[kHasLevel] != 0;
    states_by_rank_.push_back(counts[kStates]);
    if (rank == peers_->rank()) continue;
    elsewhere_.states += counts[kStates];
    elsewhere_.bytes_sent += counts[kBytesSent];
    elsewhere_.transitions += counts[kStepsTaken];
    note_fired(std::span(counts).subspan(kStepsTaken));
  }
  return has_level;
}

RowSet Space::pool(std::vector<RowSet> found, bool with_zones) {
  RowSet& all = found[0];
  for (size_t worker = 1; worker < found.size(); ++worker) all.merge(found[worker]);
  if (peers_ == nullptr) return std::move(all);
  const size_t width = all.words();
  Parcel own(all[0], all[all.size()]);
  if (with_zones) add_zones(clocks_, width, own);
  for (Parcel& rows : peers_->gather(own)) {
    if (with_zones) take_zones(clocks_, width, rows);
    for (size_t at = 0; at < rows.size(); at += width) all.insert(&rows[at]);
  }
  return std::move(all);
}

}  // namespace kr::search
