#include "runs/conform/search.hpp"

#include <bit>

namespace kr::conform {
namespace {

using core::Int;
using core::kBatch;
using core::Word;

constexpr std::uint32_t kNearCost = 1;
constexpr std::uint32_t kFarCost = 4;
// What a controller could have done in a few hidden steps is not put down to a user.
constexpr std::uint32_t kOutsideCost = Frontier::kWorth + 5;
constexpr std::uint32_t kUnheededHintCost = Frontier::kWorth + 6;

}  // namespace

Search::Search(const Problem& problem, Budget& budget)
    : problem_(problem),
      budget_(budget),
      layout_(problem.model.slots),
      kernel_({problem.model, layout_, {}}),
      tape_(problem.model.pool, layout_, problem.values),
      cut_tape_(problem.model.pool, layout_, std::array{problem.cut}),
      relevance_(problem, layout_),
      frontier_(layout_.words),
      successors_(kBatch * problem.model.actions.size() * layout_.words),
      causes_(kBatch * problem.model.actions.size()) {
  for (const core::Expr value : problem.values) registers_.push_back(tape_.result(value));
  for (size_t index = 0; index < problem.model.initial.size(); ++index) {
    const std::vector<Word> state = layout_.pack(problem.model.initial[index]);
    read(state.data(), 1, after_);
    arrive(state.data(), {static_cast<Frontier::Id>(index), Frontier::kStart, 0, 0}, row(after_, 0));
  }
}

Search::End Search::go_on(std::uint64_t patience) {
  states_at_progress_ = states();
  while (true) {
    budget_.count(states(), static_cast<int>(furthest_));
    if (states() - states_at_progress_ > patience && furthest_ < problem_.stages.size() &&
        !problem_.stages[furthest_].is_hint())
      return End::Stalled;
    const std::vector<Frontier::Id> batch = frontier_.take(kBatch);
    if (batch.empty()) return End::Exhausted;
    goal_ = batch.front();
    if (frontier_[goal_].position == problem_.stages.size()) return End::Found;
    expand(batch);
  }
}

std::vector<Search::Detour> Search::detours() const {
  std::vector<Detour> all;
  for (const auto& [key, end] : detours_) {
    all.push_back({frontier_.run_to(end.first), key.size() > 1});
    all.back().run.actions.push_back(end.second);
  }
  return all;
}

std::optional<core::Run> Search::cut() const { return cut_ ? std::optional(frontier_.run_to(*cut_)) : std::nullopt; }

void Search::read(const Word* states, size_t count, std::vector<Int>& rows) const {
  const interpreter::Registers& values = tape_.run(states, count);
  const size_t width = registers_.size();
  rows.resize(count * width);
  for (size_t cell = 0; cell < width; ++cell) {
    for (size_t lane = 0; lane < count; ++lane) rows[lane * width + cell] = values.value(registers_[cell], lane);
  }
}

Cells Search::row(const std::vector<Int>& rows, size_t lane) const {
  return Cells(rows).subspan(lane * registers_.size(), registers_.size());
}

void Search::expand(const std::vector<Frontier::Id>& batch) {
  const size_t words = layout_.words;
  sources_.clear();
  for (const Frontier::Id id : batch) std::ranges::copy(frontier_.state(id), std::back_inserter(sources_));
  if (!cut_) note_cut(batch);
  read(sources_.data(), batch.size(), before_);
  const size_t position = frontier_[batch.front()].position;
  const Stage& stage = problem_.stages[position];
  if (stage.is_hint()) skip_hint(batch);
  const std::vector<Word>& near = relevance_.mask(stage);
  const size_t found = kernel_.expand(sources_.data(), batch.size(), successors_.data(), causes_.data());
  for (size_t i = 0; i < found; ++i) {
    const Word* next = &successors_[i * words];
    if (i % kBatch == 0) read(next, std::min(kBatch, found - i), after_);
    const size_t source = core::source_of(causes_[i]);
    const int action = core::action_of(causes_[i]);
    const Cells before = row(before_, source);
    const Cells after = row(after_, i % kBatch);
    const Problem::Step step = problem_.judge(position, action, before, after);
    if (step == Problem::Step::Wrong) {
      if (position == furthest_) note_detour(batch[source], action, before, after);
      continue;
    }
    Frontier::Node node = frontier_[batch[source]];
    if (step == Problem::Step::Hidden) {
      Word touched = 0;
      for (size_t w = 0; w < words; ++w) touched |= (next[w] ^ sources_[source * words + w]) & near[w];
      node.cost += touched != 0 ? kNearCost : kFarCost;
    } else if (problem_.is_outside(action) && stage.observation->agent == Observation::Agent::PreferablyModel) {
      node.cost += kOutsideCost;
    }
    arrive(next, {batch[source], action, node.position, node.cost}, after);
  }
}

void Search::skip_hint(const std::vector<Frontier::Id>& batch) {
  for (size_t lane = 0; lane < batch.size(); ++lane) {
    const Frontier::Node node = frontier_[batch[lane]];
    arrive(&sources_[lane * layout_.words],
           {batch[lane], Frontier::kNoStep, node.position + 1, node.cost + kUnheededHintCost}, row(before_, lane));
  }
}

void Search::arrive(const Word* state, Frontier::Node node, Cells cells) {
  node.position = problem_.advance(node.position, cells);
  frontier_.add(state, node);
  if (node.position > furthest_) {
    furthest_ = node.position;
    states_at_progress_ = states();
    detours_.clear();
  }
}

void Search::note_cut(const std::vector<Frontier::Id>& batch) {
  const Word lanes = cut_tape_.run(sources_.data(), batch.size()).truth(cut_tape_.result(problem_.cut), batch.size());
  if (lanes != 0) cut_ = batch[std::countr_zero(lanes)];
}

// Of steps on other objects, one of each kind is enough.
void Search::note_detour(Frontier::Id from, int action, Cells before, Cells after) {
  if (problem_.is_outside(action)) return;
  const Cell& subject = problem_.cells[problem_.stages[furthest_].cells().at(0)];
  std::vector<Int> key{problem_.model.actions[action].family};
  for (size_t cell = 0; cell < problem_.followed; ++cell) {
    const Cell& name = problem_.cells[cell];
    if (before[cell] != after[cell] && name.index == subject.index && name.view == subject.view)
      key.insert(key.end(), {static_cast<Int>(cell), after[cell]});
  }
  detours_.try_emplace(std::move(key), from, action);
}

}  // namespace kr::conform
