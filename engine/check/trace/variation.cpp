#include "check/trace/variation.hpp"

#include <charconv>

namespace kr::trace {
namespace {

std::string size_of(const std::string& type) { return "size of " + type; }

}  // namespace

std::vector<Change> changes_for(const Variation& variation) {
  std::vector<Change> changes;
  changes.reserve(variation.settings.size() + variation.sizes.size());
  for (const auto& [name, setting] : variation.settings) changes.push_back({name, setting.text});
  for (const auto& [type, size] : variation.sizes) changes.push_back({size_of(type), std::to_string(size)});
  return changes;
}

Variation variation_in(const std::vector<Change>& start, const core::Model& model) {
  Variation variation;
  for (const auto& [name, value] : start) {
    if (std::ranges::count(model.parameters, name, &core::Parameter::name) > 0) variation.settings[name] = {value};
    int size = 0;
    std::from_chars(value.data(), value.data() + value.size(), size);
    for (const core::SymmetricType& type : model.symmetric) {
      if (name == size_of(type.name) && size > 0) variation.sizes[type.name] = size;
    }
  }
  return variation;
}

}  // namespace kr::trace
