#include "runs/steer/guide.hpp"

namespace kr::steer {
namespace {

Pattern pattern_of(const std::vector<Family>& families, const Cue& cue) {
  const auto family = std::ranges::find(families, cue.declared, &Family::declared);
  if (family == families.end() || !family->possible) return {.is_rest = cue.declared == kRest};
  const size_t count = family->dimensions.size();
  Pattern pattern{static_cast<int>(family - families.begin()), std::vector<std::vector<Int>>(count),
                  std::vector<std::optional<Int>>(count), family->of_actor < count ? family->of_actor : 0};
  for (size_t i = 0; i < count; ++i) {
    if (const auto among = cue.among.find(family->type_names[i]); among != cue.among.end()) {
      pattern.allowed[i] = among->second;
    } else if (i < cue.binding.size()) {
      pattern.suggested[i] = cue.binding[i];
    }
  }
  return pattern;
}

std::vector<Pattern> patterns_of(const std::vector<Family>& families, const std::vector<Cue>& cues) {
  std::vector<Pattern> patterns;
  patterns.reserve(cues.size());
  for (const Cue& cue : cues) patterns.push_back(pattern_of(families, cue));
  return patterns;
}

// True beats false, which beats nothing.
void strengthen(std::optional<bool>& known, std::optional<bool> more) { known = std::max(known, more); }

}  // namespace

bool Pattern::allows(size_t dimension, Int value) const {
  return dimension >= allowed.size() || allowed[dimension].empty() ||
         std::ranges::find(allowed[dimension], value) != allowed[dimension].end();
}

std::optional<Int> Pattern::distance(Binding binding) const {
  Int total = 0;
  for (size_t i = 0; i < binding.size(); ++i) {
    if (!allows(i, binding[i])) return {};
    total += std::ranges::find(allowed[i], binding[i]) - allowed[i].begin();
    total += suggested[i].value_or(binding[i]) == binding[i] ? 0 : 1;
  }
  return total;
}

bool Pattern::is_rivalled_by(Binding binding) const {
  return binding.empty() ||
         (allows(subject, binding[subject]) && suggested[subject].value_or(binding[subject]) == binding[subject]);
}

Guide::Guide(evaluate::Stepper& stepper, const Aim& aim)
    : script(patterns_of(stepper.families(), aim.script)),
      loop_start(aim.loop_start),
      preferred(patterns_of(stepper.families(), aim.preferred)),
      held_back(patterns_of(stepper.families(), aim.held_back)) {
  for (const auto& [type, values] : aim.focus) focus_[type] = {values.begin(), values.end()};
}

std::optional<bool> Guide::in_focus(const std::string& type, Int value) const {
  const auto values = focus_.find(type);
  return values == focus_.end() ? std::nullopt : std::optional(values->second.contains(value));
}

std::optional<bool> Guide::in_focus(const Family& family, size_t dimension, Int value) const {
  return in_focus(family.type_names[dimension], value);
}

std::optional<size_t> Guide::subject_of(const Family& family) const {
  const size_t count = family.dimensions.size();
  for (size_t i = 0; i < count; ++i) {
    if (const size_t dimension = (family.of_actor + i) % count; focus_.contains(family.type_names[dimension]))
      return dimension;
  }
  return {};
}

std::optional<bool> Guide::touches_focus(const Family& family, Binding binding) const {
  std::optional<bool> touches;
  for (size_t i = 0; i < binding.size(); ++i) strengthen(touches, in_focus(family, i, binding[i]));
  return touches;
}

// A cell does not know by which name a range is meant, so only symmetric types and enums count here.
std::optional<bool> Guide::touches_focus(const std::vector<evaluate::Write>& writes) const {
  std::optional<bool> touches;
  for (const evaluate::Write& write : writes) {
    for (const evaluate::Column::Axis& axis : write.column->axes)
      strengthen(touches, in_focus(axis.type->name, axis.index_at(write.cell)));
  }
  return touches;
}

}  // namespace kr::steer
