#include "runs/replay/script.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/text.hpp"

namespace kr::replay {
namespace {

using core::Int;
using walk::Instance;

constexpr Int kMostListed = 4096;

class Directory {
 public:
  Directory(const evaluate::Stepper& stepper, const Renumbering& renumbering)
      : stepper_(stepper), renumbering_(renumbering) {}

  std::optional<Instance> find(const std::string& id) {
    const std::vector<std::string> words = words_in(id);
    const std::vector<evaluate::Family>& families = stepper_.families();
    for (int family = 0; family < std::ssize(families); ++family) {
      if (!id.starts_with(families[family].actor)) continue;
      const std::optional<Instance> instance = with_words(family, words);
      if (instance && stepper_.label(*instance).id == id) return renumbered(*instance);
    }
    // A member's name may itself have a bracket or a comma in it.
    for (int family = 0; family < std::ssize(families); ++family) {
      for (Int number = 0; number < std::min(instances_in(families[family]), kMostListed); ++number) {
        if (id.starts_with(families[family].actor) && stepper_.label({family, number}).id == id)
          return Instance{family, number};
      }
    }
    return {};
  }

 private:
  std::optional<Int> value_of(const core::Type* type, const std::string& word) {
    if (type->is(core::Type::Kind::Int)) {
      Int number = 0;
      std::from_chars(word.data(), word.data() + word.size(), number);
      return number;
    }
    const auto [known, is_new] = values_.try_emplace(type);
    for (Int value = type->range.lo; is_new && value <= type->range.hi; ++value)
      known->second.emplace(stepper_.spell(type, value), value);
    const auto found = known->second.find(word);
    return found == known->second.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Instance> with_words(int family, const std::vector<std::string>& words) {
    const std::vector<const core::Type*>& dimensions = stepper_.families()[family].dimensions;
    std::vector<Int> binding;
    for (size_t i = 0; dimensions.size() == words.size() && i < words.size(); ++i) {
      if (const std::optional<Int> value = value_of(dimensions[i], words[i])) binding.push_back(*value);
    }
    return stepper_.instance(family, binding);
  }

  [[nodiscard]] std::optional<Instance> renumbered(Instance instance) const {
    std::vector<Int> binding = stepper_.binding(instance);
    for (size_t i = 0; i < binding.size(); ++i) {
      const auto now = renumbering_.find(stepper_.families()[instance.family].type_names[i]);
      if (now != renumbering_.end() && binding[i] < std::ssize(now->second))
        binding[i] = static_cast<Int>(now->second[binding[i]]);
    }
    return stepper_.instance(instance.family, binding);
  }

  const evaluate::Stepper& stepper_;
  const Renumbering& renumbering_;
  std::map<const core::Type*, std::map<std::string, Int>> values_;
};

}  // namespace

Script script_of(const evaluate::Stepper& stepper, const trace::Timeline& timeline, const Renumbering& renumbering) {
  Directory directory(stepper, renumbering);
  Script script{timeline, {}};
  for (const trace::Step& step : timeline.steps) {
    const std::optional<Instance> instance = directory.find(step.id);
    if (!instance) break;
    script.steps.push_back(*instance);
  }
  return script;
}

std::vector<std::string> words_in(std::string_view id) {
  std::vector<std::string> words;
  for (size_t at = id.find_first_of("[("); at != std::string_view::npos; at = id.find_first_of("[(,", at + 1)) {
    const size_t first = std::min(at + (id[at] == ',' ? 2 : 1), id.size());
    words.emplace_back(id.substr(first, id.find_first_of("]),", first) - first));
  }
  return words;
}

Int instances_in(const evaluate::Family& family) {
  Int count = 1;
  for (const core::Type* type : family.dimensions) count *= type->count();
  return count;
}

std::string suggest_step(const evaluate::Stepper& stepper, const std::string& id) {
  std::vector<std::string> ids;
  for (int family = 0; family < std::ssize(stepper.families()); ++family) {
    for (Int number = 0; number < std::min(instances_in(stepper.families()[family]), kMostListed); ++number)
      ids.push_back(stepper.label({family, number}).id);
  }
  return suggest(id, ids);
}

std::vector<size_t> starts_of(const evaluate::Stepper& stepper, const trace::Timeline& timeline) {
  std::vector<size_t> starts(stepper.starts().size());
  std::iota(starts.begin(), starts.end(), 0);
  if (timeline.start.empty()) return starts;
  std::map<std::string, std::string> usual;
  for (const evaluate::Column& column : stepper.columns()) {
    for (Int cell = 0; column.role == evaluate::Column::Role::State && cell < std::min(column.size, kMostListed);
         ++cell)
      usual[stepper.name_of(column, cell)] = stepper.spell(column.type, column.at(cell));
  }
  std::vector<std::map<std::string, std::string>> own(starts.size());
  for (const size_t start : starts) {
    for (const auto& [column, cell, before, after] : stepper.starts()[start]) {
      usual[stepper.name_of(*column, cell)] = stepper.spell(column->type, before);
      own[start][stepper.name_of(*column, cell)] = stepper.spell(column->type, after);
    }
  }
  for (const trace::Change& given : timeline.start) {
    if (!usual.contains(given.variable)) continue;
    std::erase_if(starts, [&](size_t start) {
      return (own[start].contains(given.variable) ? own[start] : usual).at(given.variable) != given.value;
    });
  }
  return starts;
}

}  // namespace kr::replay
