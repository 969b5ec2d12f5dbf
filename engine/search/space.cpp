#include "search/space.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

namespace kr::search {

constexpr int kFirstTableBits = 12;
constexpr int kSmallTableBits = 23;  // Up to here the table quadruples, since filling it again costs more than space.

int thread_count(const Options& options) {
  return options.threads > 0 ? options.threads : tbb::info::default_concurrency();
}

Space::Space(const Problem& problem, Backends& backends, const Tracking& tracking, const Options& options,
             Budget& budget)
    : problem_(problem),
      backends_(backends),
      budget_(budget),
      clocks_(problem, tracking),
      parallelism_(tbb::global_control::max_allowed_parallelism, thread_count(options)),
      threads_(thread_count(options)) {
  for (int i = 0; i < thread_count(options); ++i) {
    Stepper stepper(problem, backends, clocks_, options.symmetry);
    const size_t width = stepper.words();
    workers_.push_back({std::move(stepper), {width, budget}, std::vector<std::uint8_t>(problem.model.actions.size())});
  }
  table_.emplace(words(), problem.layout.words, kFirstTableBits);
  Permutation applied;
  for (int initial = 0; initial < std::ssize(problem.model.initial); ++initial) {
    while (!store(workers_[0], stepper().start(initial, applied).data(), 1)) grow();
  }
  close_level();
}

std::uint64_t Space::transitions() const {
  std::uint64_t total = 0;
  for (const Worker& worker : workers_) total += worker.transitions;
  return total;
}

bool Space::has_fired(int action) const {
  return std::ranges::any_of(workers_, [&](const Worker& worker) { return worker.fired[action] != 0; });
}

std::span<const Block> Space::level(int depth) const {
  return {blocks_.data() + level_starts_[depth], blocks_.data() + level_starts_[depth + 1]};
}

void Space::on_workers(size_t blocks, const std::function<void(size_t worker)>& work) {
  if (blocks <= 1) return work(0);
  threads_.execute([&] { tbb::parallel_for(size_t{0}, std::min(blocks, workers()), work); });
}

void Space::visit(std::span<const Block> blocks, const Visitor& visitor) {
  const size_t batch = stepper().batch();
  const size_t width = words();
  std::atomic<size_t> cursor = 0;
  on_workers(blocks.size(), [&](size_t worker) {
    for (size_t at = cursor++; at < blocks.size(); at = cursor++) {
      budget_.check();
      const auto [states, count] = blocks[at];
      for (size_t i = 0; i < count; i += batch) visitor(worker, states + i * width, std::min(batch, count - i));
    }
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
  std::vector<size_t> found;
  for (size_t i = 0; i < goals.size(); ++i) {
    if (met[i]) found.push_back(goals[i]);
  }
  return found;
}

// False, with nothing stored, if the table might get too full.
bool Space::store(Worker& worker, const Word* states, size_t count) {
  size_t added = 0;
  const bool room = claimed_.fetch_add(count, std::memory_order_relaxed) + count <= table_->capacity() / 4 * 3;
  if (room) {
    table_->insert(states, count, [&](const Word* state) {
      worker.arena.add(state);
      ++added;
    });
  }
  claimed_.fetch_sub(count - added, std::memory_order_relaxed);
  states_.fetch_add(added, std::memory_order_relaxed);
  return room;
}

bool Space::expand(Worker& worker) {
  for (Block& rest = worker.unexpanded; rest.count > 0;) {
    const size_t count = std::min(rest.count, worker.stepper.batch());
    const Stepper::Successors successors = worker.stepper.expand(rest.states, count);
    if (!store(worker, successors.states, successors.count)) return false;
    worker.transitions += successors.count;
    std::uint8_t* const fired = worker.fired.data();
    for (size_t i = 0; i < successors.count; ++i) fired[core::action_of(successors.causes[i])] = 1;
    rest = {rest.states + count * worker.stepper.words(), rest.count - count};
    budget_.check();
  }
  budget_.count(states_, depth() + 1);
  return true;
}

void Space::grow() {
  const int bits = std::countr_zero(table_->capacity());
  const int new_bits = bits + (bits + 2 <= kSmallTableBits ? 2 : 1);
  table_.reset();
  budget_.reserve((words() * sizeof(Word)) << new_bits);
  StateTable& table = table_.emplace(words(), problem_.layout.words, new_bits);
  for (Worker& worker : workers_) worker.arena.hand_over(blocks_);
  claimed_ = states_.load();
  std::atomic<size_t> cursor = 0;
  on_workers(blocks_.size(), [&](size_t) {
    for (size_t at = cursor++; at < blocks_.size(); at = cursor++) {
      budget_.check();
      table.insert(blocks_[at].states, blocks_[at].count, [](const Word*) {});
    }
  });
}

bool Space::advance() {
  backends_.reconsider();
  const size_t first = level_starts_[depth()];
  const size_t last = level_starts_.back();
  std::atomic<size_t> cursor = first;
  for (std::atomic<bool> full = false;; full = false) {
    on_workers(last - first, [&](size_t index) {
      Worker& worker = workers_[index];
      while (!full) {
        if (!expand(worker)) full = true;
        if (worker.unexpanded.count > 0) return;
        const size_t at = cursor++;
        if (at >= last) return;
        worker.unexpanded = blocks_[at];
      }
    });
    if (!full) return close_level();
    grow();
  }
}

// A zone inside another of the same state, found no later, can lead nowhere new and nowhere sooner.
void Space::drop_subsumed(Block& block) const {
  const size_t key = problem_.layout.words;
  size_t kept = 0;
  for (size_t i = 0; i < block.count; ++i) {
    const Word* state = block.states + i * (key + 1);
    const Zone& zone = clocks_.zone(state[key]);
    if (table_->any_with_key(
            state, [&](const Word* other) { return *other != state[key] && clocks_.zone(*other).includes(zone); }))
      continue;
    if (kept != i) std::copy_n(state, key + 1, block.states + kept * (key + 1));
    ++kept;
  }
  block.count = kept;
}

bool Space::close_level() {
  for (Worker& worker : workers_) worker.arena.hand_over(blocks_);
  const size_t first = level_starts_.back();
  if (!clocks_.tracked().empty()) {
    std::atomic<size_t> cursor = first;
    on_workers(blocks_.size() - first, [&](size_t) {
      for (size_t at = cursor++; at < blocks_.size(); at = cursor++) {
        states_ -= blocks_[at].count;
        drop_subsumed(blocks_[at]);
        states_ += blocks_[at].count;
      }
    });
    const auto empty = [](const Block& block) { return block.count == 0; };
    blocks_.erase(std::remove_if(blocks_.begin() + static_cast<std::ptrdiff_t>(first), blocks_.end(), empty),
                  blocks_.end());
  }
  if (blocks_.size() == first) return false;
  level_starts_.push_back(blocks_.size());
  budget_.count(states_, depth());
  return true;
}

}  // namespace kr::search
