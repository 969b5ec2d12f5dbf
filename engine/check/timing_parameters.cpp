#include "check/timing_parameters.hpp"

#include <set>

namespace kr::check {

std::vector<std::string> timing_parameters(const core::Model& searched, const std::vector<bool>& families) {
  std::set<int> used;
  for (const core::Action& action : searched.actions) {
    if (action.guard != core::kFalse && families[action.family])
      used.insert(action.timing_parameters.begin(), action.timing_parameters.end());
  }
  std::vector<std::string> settings;
  settings.reserve(used.size());
  for (const int index : used)
    settings.push_back(searched.parameters[index].name + "=" + searched.parameters[index].value);
  return settings;
}

std::vector<std::string> timing_bounds(const core::Model& searched, const std::vector<bool>& families) {
  std::vector<std::string> settings = timing_parameters(searched, families);
  std::erase_if(settings, [](const std::string& setting) { return setting.ends_with("=unbounded"); });
  return settings;
}

}  // namespace kr::check
