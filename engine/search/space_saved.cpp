// A level in a checkpoint is a record of the steps taken so far, and then its states in any number of records.
// Which state stands for a class of twins is no part of the format.
#include "search/checkpoint.hpp"
#include "search/shipment.hpp"
#include "search/space.hpp"

namespace kr::search {

// Saved levels have no gaps, so this search has expanded none yet.
bool Space::restore_level() {
  const size_t records = checkpoint_->records({number_in_checkpoint_, depth() + 1});
  if (records == 0) return false;
  seen_.reset();
  Worker& worker = workers_[0];
  worker.room = 0;
  for (size_t record = 1; record < records; ++record) {
    budget_.check();
    std::vector<Word> states = checkpoint_->read({number_in_checkpoint_, depth() + 1}, record);
    take_zones(clocks_, words(), states);
    worker.stepper.restate(states.data(), states.size() / words());
    for (size_t at = 0; at < states.size(); at += words()) worker.arena.add(&states[at]);
    states_ += states.size() / words();
  }
  worker.arena.hand_over(blocks_);
  const std::vector<Word> steps = checkpoint_->read({number_in_checkpoint_, depth() + 1}, 0);
  worker.transitions = steps.at(0);
  note_fired(steps);
  resumed_ = states_;
  return true;
}

void Space::save_level() {
  constexpr size_t kWordsInRecord = 1 << 17;
  checkpoint_->write({number_in_checkpoint_, depth() + 1}, steps_taken());
  std::vector<Word> states;
  for (size_t at = level_starts_.back(); at < blocks_.size(); ++at) {
    states.insert(states.end(), blocks_[at].states, blocks_[at].states + blocks_[at].count * words());
    if (states.size() < kWordsInRecord && at + 1 < blocks_.size()) continue;
    add_zones(clocks_, words(), states);
    checkpoint_->write({number_in_checkpoint_, depth() + 1}, states);
    states.clear();
  }
  checkpoint_->end_level();
}

}  // namespace kr::search
