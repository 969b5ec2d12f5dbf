#include "search/space.hpp"

#include "search/checkpoint.hpp"

namespace kr::search {

int thread_count(const Options& options) { return options.threads > 0 ? options.threads : default_thread_count(); }

Space::Space(const Problem& problem, Backends& backends, const Tracking& tracking, const Options& options,
             Budget& budget)
    : problem_(problem),
      backends_(backends),
      budget_(budget),
      checkpoint_(options.checkpoint != nullptr && options.checkpoint->is_open() ? options.checkpoint : nullptr),
      peers_(options.peers),
      clocks_(problem, tracking),
      crew_(thread_count(options)) {
  if (checkpoint_ != nullptr)
    number_in_checkpoint_ = checkpoint_->begin(identity_of(problem, tracking, options.symmetry));
  if (peers_ != nullptr) require_same_search(tracking, options.symmetry);
  for (size_t i = 0; i < crew_.size(); ++i) {
    Stepper stepper(problem, backends, clocks_, options.symmetry);
    const size_t width = stepper.words();
    workers_.push_back({std::move(stepper), Recent(width), Arena(width, budget),
                        std::vector<std::uint8_t>(problem.model.actions.size()),
                        std::vector<Parcel>(peers_ != nullptr ? peers_->size() : 0)});
  }
  seen_ = std::make_unique<Seen>(words(), problem.layout.words, crew_, budget);
  Permutation applied;
  for (int initial = 0; initial < std::ssize(problem.model.initial); ++initial) {
    std::vector<Word> state = stepper().start(initial, applied);
    if (peers_ == nullptr || owner(state.data()) == peers_->rank()) store_all({{state.data(), 1}}, true);
  }
  drop_subsumed();
  close_level();
}

std::uint64_t Space::transitions() const {
  std::uint64_t total = elsewhere_.transitions;
  for (const Worker& worker : workers_) total += worker.transitions;
  return total;
}

bool Space::has_fired(int action) const {
  return std::ranges::any_of(workers_, [&](const Worker& worker) { return worker.fired[action] != 0; });
}

// This process's transitions, and then a bit for each action that has fired.
std::vector<Word> Space::steps_taken() const {
  const size_t actions = problem_.model.actions.size();
  std::vector<Word> steps(1 + core::row_words(actions));
  steps[0] = transitions() - elsewhere_.transitions;
  for (size_t action = 0; action < actions; ++action) {
    if (has_fired(static_cast<int>(action))) core::set_row_bit(&steps[1], action);
  }
  return steps;
}

void Space::note_fired(std::span<const Word> steps_taken) {
  std::vector<std::uint8_t>& fired = workers_[0].fired;
  for (size_t action = 0; action < fired.size(); ++action) {
    if (core::row_bit(&steps_taken[1], action)) fired[action] = 1;
  }
}

std::span<const Block> Space::level(int depth) const {
  return {blocks_.data() + level_starts_[depth], blocks_.data() + level_starts_[depth + 1]};
}

void Space::visit(std::span<const Block> blocks, const Visitor& visitor) {
  const size_t batch = stepper().batch();
  const size_t width = words();
  crew_.share(blocks.size(), [&](size_t worker, size_t block) {
    budget_.check();
    const auto [states, count] = blocks[block];
    for (size_t i = 0; i < count; i += batch) visitor(worker, states + i * width, std::min(batch, count - i));
  });
}

std::vector<size_t> Space::goals_met(const std::vector<size_t>& goals) {
  std::vector<std::atomic<bool>> met(goals.size());
  visit(level(depth()), [&](size_t worker, const Word* states, size_t count) {
    for (size_t i = 0; i < goals.size(); ++i) {
      if (!met[i].load(std::memory_order_relaxed) && stepper(worker).meeting(goals[i], states, count) != 0)
        met[i] = true;
    }
  });
  std::vector<Parcel> by_rank{Parcel(met.begin(), met.end())};
  if (peers_ != nullptr) by_rank = peers_->gather(by_rank[0]);
  for (const Parcel& there : by_rank) std::ranges::transform(by_rank[0], there, by_rank[0].begin(), std::bit_or());
  std::vector<size_t> found;
  for (size_t i = 0; i < goals.size(); ++i) {
    if (by_rank[0][i] != 0) found.push_back(goals[i]);
  }
  return found;
}

// The worker has room for them all. Returns how many were new.
size_t Space::store(Worker& worker, Successors next) {
  constexpr size_t kFewStates = 1 << 15;  // Their table is in the processor's cache anyway.
  // Sifting would part the states from their causes, which detours need. They are most of what it would catch anyway.
  const bool sifts = !detours_ && seen_->capacity() > kFewStates;
  const Block states = sifts ? worker.recent.sift(next.states, next.count) : Block{next.states, next.count};
  seen_->insert(states, &worker.arena, worker.fresh);
  if (detours_) {
    for (const size_t index : worker.fresh) worker.arrivals.push_back(core::action_of(next.causes[index]));
  }
  worker.room -= worker.fresh.size();
  return worker.fresh.size();
}

// Unless `into_level`, they are in the levels already, and only the table lacks them.
void Space::store_all(const std::vector<Block>& blocks, bool into_level) {
  size_t count = 0;
  for (const Block& block : blocks) count += block.count;
  size_t& room = workers_[0].room;
  while (!seen_->claim(room, count)) seen_->grow(count);
  std::atomic<size_t> added = 0;
  crew_.share(blocks.size(), [&](size_t worker, size_t block) {
    budget_.check();
    Worker& own = workers_[worker];
    seen_->insert(blocks[block], into_level ? &own.arena : nullptr, own.fresh);
    added += own.fresh.size();
  });
  room -= added;
  if (into_level) states_ += added;
}

// Of the first `count` states that the worker has left. Adds the number of detours to `skipped`.
Successors Space::successors(Worker& worker, size_t count, std::uint64_t& skipped) {
  const Word* states = worker.unexpanded.states;
  if (arrivals_.empty()) return worker.stepper.expand(states, count);
  return detours_->expand(worker.stepper, states, std::span(arrivals_).subspan(worker.next_arrival, count), skipped);
}

// False if all have to pause, for the table to grow or the post to go out.
bool Space::expand(Worker& worker) {
  size_t added = 0;
  bool goes_on = true;
  for (Block& rest = worker.unexpanded; rest.count > 0 && goes_on;) {
    const size_t count = std::min(rest.count, worker.stepper.batch());
    std::uint64_t skipped = 0;
    const Successors next = successors(worker, count, skipped);
    goes_on = peers_ != nullptr || seen_->claim(worker.room, next.count);
    if (!goes_on) break;
    worker.transitions += next.count + skipped;
    // An action that is a detour here has fired a level before.
    std::uint8_t* const fired = worker.fired.data();
    for (const core::Cause cause : std::span(next.causes, next.count)) {
      if (fired[core::action_of(cause)] == 0) fired[core::action_of(cause)] = 1;
    }
    if (peers_ != nullptr) {
      goes_on = post(worker, worker.recent.sift(next.states, next.count));
    } else {
      added += store(worker, next);
    }
    rest = {rest.states + count * worker.stepper.words(), rest.count - count};
    worker.next_arrival += count;
    if (budget_.exhausted()) break;
  }
  budget_.count((states_ += added) + elsewhere_.states, depth() + 1);
  return goes_on;
}

// False if it had to pause.
bool Space::expand_level(std::atomic<size_t>& cursor) {
  const size_t last = level_starts_.back();
  std::atomic<bool> paused = false;
  crew_.run(level(depth()).size(), [&](size_t index) {
    Worker& worker = workers_[index];
    while (!paused) {
      if (!expand(worker)) {
        paused = true;
        return;
      }
      const size_t at = cursor++;
      if (at >= last) return;
      worker.unexpanded = blocks_[at];
      worker.next_arrival = arrivals_.empty() ? 0 : first_arrivals_[at - level_starts_[depth()]];
    }
  });
  return !paused;
}

bool Space::advance() {
  if (checkpoint_ != nullptr && restore_level()) return close_level();
  backends_.reconsider();
  if (!seen_) {
    seen_ = std::make_unique<Seen>(words(), problem_.layout.words, crew_, budget_);
    store_all(blocks_, false);
  }
  const bool stores_as_found = peers_ == nullptr && clocks_.tracked().empty() && stepper().symmetry().trivial();
  if (!detours_ && stores_as_found && Detours::pays(problem_, states_)) detours_.emplace(problem_, budget_);
  std::atomic<size_t> cursor = level_starts_[depth()];
  if (peers_ != nullptr) {
    while (deliver(!expand_level(cursor))) budget_.count(states(), depth() + 1);
  } else {
    while (!expand_level(cursor)) seen_->grow();
  }
  drop_subsumed();
  if (detours_) gather_arrivals();
  if (checkpoint_ != nullptr) save_level();
  return close_level();
}

// Collects the new level. A zone inside another of the same state, found no later, can lead nowhere new and nowhere
// sooner.
void Space::drop_subsumed() {
  for (Worker& worker : workers_) worker.arena.hand_over(blocks_);
  if (clocks_.tracked().empty()) return;
  const size_t key = problem_.layout.words;
  const size_t first = level_starts_.back();
  crew_.share(blocks_.size() - first, [&](size_t, size_t index) {
    Block& block = blocks_[first + index];
    size_t kept = 0;
    for (size_t i = 0; i < block.count; ++i) {
      const Word* state = block.states + i * (key + 1);
      const Zone& zone = clocks_.zone(state[key]);
      const auto subsumes = [&](const Word* other) {
        return *other != state[key] && clocks_.zone(*other).includes(zone);
      };
      if (seen_->by_key().any_with_key(state, subsumes)) continue;
      if (kept != i) std::copy_n(state, key + 1, block.states + kept * (key + 1));
      ++kept;
    }
    states_ -= block.count - kept;
    block.count = kept;
  });
  const auto empty = [](const Block& block) { return block.count == 0; };
  blocks_.erase(std::remove_if(blocks_.begin() + static_cast<std::ptrdiff_t>(first), blocks_.end(), empty),
                blocks_.end());
}

// The new level's blocks are in the order of their workers too.
void Space::gather_arrivals() {
  arrivals_.clear();
  for (Worker& worker : workers_) {
    arrivals_.insert(arrivals_.end(), worker.arrivals.begin(), worker.arrivals.end());
    worker.arrivals.clear();
  }
  first_arrivals_.assign(1, 0);
  for (const Block& block : std::span(blocks_).subspan(level_starts_.back()))
    first_arrivals_.push_back(first_arrivals_.back() + block.count);
}

bool Space::close_level() {
  const bool has_level = blocks_.size() > level_starts_.back();
  if (!(peers_ != nullptr ? count_all(has_level) : has_level)) return false;
  level_starts_.push_back(blocks_.size());
  budget_.count(states(), depth());
  return true;
}

}  // namespace kr::search
