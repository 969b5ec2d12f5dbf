// Follows plans, and keeps their indexes up to date.
#include "language/evaluate/machine.hpp"

namespace kr::evaluate {
namespace {

constexpr Int kEvery = core::kLargestInt;

}  // namespace

bool Machine::search(Search& search, size_t level, const Visit& visit) {
  spend();
  if (level == search.variables.size()) return evaluate(search.condition) == 0 || visit();
  const Node variable = search.variables[level];
  if (variable->op == Op::Constant) return this->search(search, level + 1, visit);
  if (search.condition->reads_state) settle();
  search.plans.resize(search.variables.size());
  if (search.plans[level] == nullptr) search.plans[level] = planner_.plan(search, level);

  const std::optional<std::vector<Int>> few = candidates(*search.plans[level], variable);
  const Scoped bound(variable->value, variable->range.lo);
  for (Int i = 0, count = few ? std::ssize(*few) : size_of(variable->range); i < count; ++i) {
    variable->value = few ? (*few)[i] : variable->range.lo + i;
    if (!this->search(search, level + 1, visit)) return false;
  }
  return true;
}

// A plan evaluates parts of a condition out of turn, so what fails here is no error.
std::optional<std::vector<Int>> Machine::candidates(const Plan& plan, Node variable) {
  const Scoped own_fault(fault_, {});
  std::vector<Offer> offers;
  if (offer(plan, variable, offers) == kEvery) return {};
  std::vector<Int> members;
  for (const auto& [bucket, value, changes] : offers) {
    if (bucket == nullptr) {
      members.push_back(value);
      continue;
    }
    if (changes && reader_ != nullptr) bucket->readers.add(*reader_);
    members.insert(members.end(), bucket->members.begin(), bucket->members.end());
  }
  if (offers.size() > 1) {
    std::ranges::sort(members);
    members.erase(std::unique(members.begin(), members.end()), members.end());
  }
  std::erase_if(members, [&](Int member) { return !variable->range.covers({member, member}); });
  return members;
}

Int Machine::offer(const Plan& plan, Node variable, std::vector<Offer>& offers) {
  const auto from = [&](Bucket* bucket, bool changes) {
    if (bucket == nullptr) return kEvery;
    offers.push_back({bucket, 0, changes});
    return Int{std::ssize(bucket->members)};
  };
  switch (plan.kind) {
    case Plan::Kind::All: return kEvery;
    case Plan::Kind::Test: return evaluate(plan.term) != 0 ? kEvery : 0;
    case Plan::Kind::One: offers.push_back({nullptr, evaluate(plan.term), false}); return 1;
    case Plan::Kind::Lookup:
      if (!plan.index->built) build(*plan.index);
      return from(&plan.index->buckets[evaluate(plan.term)], plan.index->term->reads_state);
    case Plan::Kind::Line: {
      Column& column = *plan.term->column;
      const Int start = cell_of(*plan.term, plan.axis);
      return from(start >= 0 ? &column.line(plan.axis, start) : nullptr, column.changes());
    }
    case Plan::Kind::Filter: return from(filtered(plan, variable), false);
    case Plan::Kind::Meet: return offer_fewest(plan, variable, offers);
    case Plan::Kind::Join: break;
  }
  Int total = 0;
  for (const Plan& part : plan.parts) {
    const Int count = offer(part, variable, offers);
    if (count == kEvery) return kEvery;
    total += count;
  }
  return total;
}

Int Machine::offer_fewest(const Plan& meet, Node variable, std::vector<Offer>& offers) {
  constexpr Int kFew = 24;
  const auto base = std::ssize(offers);
  Int fewest = kEvery;
  for (const Plan& part : meet.parts) {
    if (fewest <= 1 || (fewest <= kFew && part.effort >= kLaborious)) break;
    const auto end = std::ssize(offers);
    const Int count = offer(part, variable, offers);
    if (count < fewest) {
      offers.erase(offers.begin() + base, offers.begin() + end);
      fewest = count;
    } else {
      offers.resize(end);
    }
  }
  return fewest;
}

Bucket* Machine::filtered(const Plan& plan, Node variable) {
  Filter& filter = *plan.filter;
  std::vector<Int> others;
  for (const Node other : filter.others) others.push_back(other->value);
  const std::optional<Int> number = number_of(filter.others, others);
  if (!number) return nullptr;
  const auto [entry, fresh] = filter.passed.try_emplace(*number);
  std::optional<Bucket>& passed = entry->second;
  if (fresh) {
    const Scoped bound(variable->value, variable->range.lo);
    std::vector<Int> members;
    const Int most = size_of(variable->range) / 2;
    for (; variable->value <= variable->range.hi && std::ssize(members) <= most; ++variable->value) {
      spend();
      if (evaluate(plan.term) != 0) members.push_back(variable->value);
    }
    if (std::ssize(members) <= most) passed.emplace().members = std::move(members);
  }
  return passed ? &*passed : nullptr;
}

Int Machine::entry_of(Index& index, Int member) {
  spend();
  const Scoped bound(index.variable->value, member);
  const Scoped reading(reader_, index.readers.empty() ? nullptr : &index.readers[member - index.variable->range.lo]);
  const Scoped own_fault(fault_, {});
  return evaluate(index.term);
}

void Machine::build(Index& index) {
  const Range range = index.variable->range;
  if (index.term->reads_state) {
    index.on_lapse = [this, &index](Int member) { unsettled_.emplace_back(&index, member); };
    for (Int member = range.lo; member <= range.hi; ++member)
      index.readers.push_back({.on_lapse = &index.on_lapse, .key = member});
  }
  for (Int member = range.lo; member <= range.hi; ++member) {
    const Int entry = entry_of(index, member);
    index.buckets[entry].members.push_back(member);
    if (index.term->reads_state) index.values.push_back(entry);
  }
  index.built = true;
}

// An entry may be worked out from another index that is not settled yet. It then lapses again, and since no term
// depends on itself, this ends.
void Machine::settle() {
  if (unsettled_.empty() || settling_) return;
  const Scoped settling(settling_, true);
  while (!unsettled_.empty()) {
    auto lapsed = std::exchange(unsettled_, {});
    std::stable_partition(lapsed.begin(), lapsed.end(), [](const auto& entry) { return !entry.first->term->costly; });
    for (const auto& [index, member] : lapsed) {
      const Int entry = entry_of(*index, member);
      const Int before = std::exchange(index->values[member - index->variable->range.lo], entry);
      if (before == entry) continue;
      index->buckets[before].set(member, false);
      index->buckets[entry].set(member, true);
    }
  }
}

}  // namespace kr::evaluate
