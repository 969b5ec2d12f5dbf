#include "check/growth.hpp"

#include <fmt/core.h>

#include <map>

namespace kr::check {
namespace {

using core::Word;

// Evenly spread, and without their zones.
search::RowSet sample_of(const search::Space& space) {
  constexpr std::uint64_t kSampleSize = 20'000;
  const size_t stride = space.states() / kSampleSize + 1;
  search::RowSet sample(space.problem().layout.words);
  size_t at = 0;
  for (const search::Block& block : space.all_levels()) {
    for (; at < block.count; at += stride) sample.insert(block.states + at * space.words());
    at -= block.count;
  }
  return sample;
}

std::string without_index(const std::string& name) { return name.substr(0, name.find('[')); }

std::vector<Growth::Share> greatest(const std::map<std::string, std::uint64_t>& amounts, std::uint64_t least) {
  constexpr size_t kMostNamed = 4;
  std::vector<Growth::Share> shares;
  for (const auto& [name, amount] : amounts) {
    if (amount >= least) shares.push_back({name, amount});
  }
  std::ranges::stable_sort(shares, std::greater(), &Growth::Share::amount);
  shares.resize(std::min(shares.size(), kMostNamed));
  return shares;
}

std::vector<Growth::Share> busiest_variables(const search::Problem& problem, const search::RowSet& sample) {
  const size_t words = problem.layout.words;
  std::map<std::string, std::vector<Word>> masks;
  for (size_t slot = 0; slot < problem.model.slots.size(); ++slot) {
    const core::Field& field = problem.layout.fields[slot];
    if (field.mask == 0) continue;
    masks.try_emplace(without_index(problem.model.slots[slot].name), words).first->second[field.word] |= field.mask
                                                                                                         << field.shift;
  }
  std::map<std::string, std::uint64_t> counts;
  std::vector<Word> part(words);
  for (const auto& [variable, mask] : masks) {
    search::RowSet values(words);
    for (size_t row = 0; row < sample.size(); ++row) {
      std::transform(mask.begin(), mask.end(), sample[row], part.begin(), std::bit_and());
      values.insert(part.data());
    }
    counts[variable] = values.size();
  }
  return greatest(counts, 2);
}

std::vector<Growth::Share> busiest_actors(search::Space& space, const search::RowSet& sample) {
  const std::vector<core::Action>& actions = space.problem().model.actions;
  search::Stepper& stepper = space.stepper();
  std::vector<std::uint64_t> taken(actions.size());
  std::uint64_t total = 0;
  for (size_t first = 0; first < sample.size(); first += stepper.batch()) {
    const auto next = stepper.expand_plainly(sample[first], std::min(stepper.batch(), sample.size() - first));
    for (size_t i = 0; i < next.count; ++i) ++taken[core::action_of(next.causes[i])];
    total += next.count;
  }
  std::map<std::string, std::uint64_t> percentages;
  for (size_t index = 0; index < actions.size(); ++index)
    percentages[without_index(actions[index].actor)] += taken[index];
  for (auto& [actor, amount] : percentages) amount = amount * 100 / std::max<std::uint64_t>(total, 1);
  return greatest(percentages, 1);
}

}  // namespace

Growth growth_of(search::Space& space, const Options& options, size_t properties) {
  const search::RowSet sample = sample_of(space);
  const search::Problem& problem = space.problem();
  Growth growth{sample.size(), busiest_variables(problem, sample), busiest_actors(space, sample)};
  if (!options.search.symmetry && !search::Symmetry(problem.model, problem.layout, true).trivial())
    growth.advice.emplace_back("--symmetry on, which explores one of each set of states that differ only in names");
  if (!options.reduce) growth.advice.emplace_back("--reduce on, which leaves out what cannot affect the properties");
  if (options.reduce && !options.partial_order)
    growth.advice.emplace_back("--partial-order on, which takes independent steps in one order");
  if (properties > 1) growth.advice.emplace_back("--property NAME, as one property needs fewer variables than several");
  if (options.coverage) growth.advice.emplace_back("no --coverage, which keeps every action in the search");
  if (const size_t clocks = space.clocks().tracked().size(); clocks > 0)
    growth.advice.push_back(fmt::format("fewer things that wait at once: {} clocks multiply the states too", clocks));
  return growth;
}

}  // namespace kr::check
