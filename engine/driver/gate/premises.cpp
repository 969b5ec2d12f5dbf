#include "driver/gate/premises.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "driver/gate/findings.hpp"

namespace kr::gate {
namespace {

using Lines = std::vector<std::string>;

Lines only_in(const Lines& own, const Lines& others) {
  std::multiset<std::string> known;
  for (const std::string& line : others) known.insert(without_places(line));
  Lines rest;
  for (const std::string& line : own) {
    if (known.extract(without_places(line)).empty()) rest.push_back(line);
  }
  return rest;
}

void add_changes(ChangedPremise::Kind kind, const Lines& before, const Lines& after,
                 std::vector<ChangedPremise>& changes) {
  for (std::string& line : only_in(before, after)) changes.push_back({kind, std::move(line), {}});
  for (std::string& line : only_in(after, before)) changes.push_back({kind, {}, std::move(line)});
}

}  // namespace

std::vector<ChangedPremise> changes_between(const Premises& before, const Premises& after) {
  using enum ChangedPremise::Kind;
  std::vector<ChangedPremise> changes;
  Lines old_assumptions = before.assumptions;
  Lines new_assumptions = after.assumptions;
  for (const auto& [name, value] : before.parameters) {
    const auto now = after.parameters.find(name);
    if (now == after.parameters.end() || now->second == value) continue;
    const std::string lead = name + '=';
    const ChangedPremise& change = changes.emplace_back(ChangedPremise{Assumption, lead + value, lead + now->second});
    std::erase(old_assumptions, change.before);
    std::erase(new_assumptions, change.after);
  }
  add_changes(Assumption, old_assumptions, new_assumptions, changes);
  add_changes(Limit, before.limits, after.limits, changes);
  add_changes(Ignored, before.ignored, after.ignored, changes);
  return changes;
}

const char* name_of(ChangedPremise::Kind kind) {
  constexpr std::array kNames{"assumption", "limit", "ignored", "bound", "property"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace kr::gate
