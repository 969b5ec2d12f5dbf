#include "proof/solve/opening.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/text.hpp"

namespace kr::solve {
namespace {

using Kind = core::Type::Kind;

constexpr Int kMostToTry = 1000;

// With durations and counts together, the step is for those that it is written for.
void read_step(const std::string& text, std::vector<Axis>& axes) {
  Int count = 0;
  const bool is_count = std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size();
  const Int step = is_count ? count : parse_duration(text).value_or(0);
  const auto suits = [&](const Axis& axis) { return axis.is_duration != is_count; };
  if (step <= 0 || step > kLongestDuration || std::ranges::none_of(axes, suits)) {
    refuse("usage", fmt::format("--step must be {} above 0, as {} is, not '{}'",
                                axes[0].is_duration ? "a duration" : "a whole number", axes[0].name, text));
  }
  for (Axis& axis : axes) {
    if (suits(axis)) axis.step = step;
  }
}

Axis axis_of(const core::Parameter& parameter) {
  const core::Type& type = *parameter.type;
  if (!type.is(Kind::Int) && !type.is(Kind::Duration)) {
    refuse("unsolvable",
           fmt::format("cannot solve for '{}': its type is {}, not a number or a duration", parameter.name, type.name),
           {}, fmt::format("check each of its values with --set {}=VALUE", parameter.name));
  }
  const bool is_duration = type.is(Kind::Duration);
  return {
      parameter.name,     is_duration, is_duration ? 1000 : 1, type.range, !type.finite_scalar && parameter.number < 0,
      !type.finite_scalar};
}

bool has_few_values(const std::vector<Axis>& axes) {
  Int values = 1;
  for (const Axis& axis : axes) {
    const auto steps = static_cast<Int>(axis.considered.span() / axis.step);
    if (axis.open_above || steps >= kMostToTry || (values *= steps + 1) > kMostToTry) return false;
  }
  return true;
}

core::Model with_errors_watched(core::Model model, const std::vector<std::string>& chosen) {
  core::Property watch{.name = kFreedomFromErrors, .cases = {{core::kTrue}}};
  bool witnesses = false;
  bool others = false;
  for (const core::Property& property : model.properties) {
    if (!is_selected(property, chosen)) continue;
    const bool is_witness = property.kind == core::PropertyKind::Reachable;
    (is_witness ? witnesses : others) = true;
    if (is_witness) watch.errors.insert(watch.errors.end(), property.errors.begin(), property.errors.end());
  }
  watch.by_default = (witnesses && !others) || !watch.errors.empty();
  model.properties.push_back(std::move(watch));
  return model;
}

}  // namespace

bool is_selected(const core::Property& property, const std::vector<std::string>& chosen) {
  const bool by_name = !chosen.empty() && property.name != kFreedomFromErrors;
  return property.applies && (by_name ? std::ranges::count(chosen, property.name) > 0 : property.by_default);
}

Opening open_parameters(const Task& task) {
  Opening opening;
  const core::Model usual = task.parts.front()({});
  std::vector<std::string> names;
  for (const core::Parameter& parameter : usual.parameters) names.push_back(parameter.name);
  for (const std::string& name : task.unknowns) {
    const auto parameter = std::ranges::find(usual.parameters, name, &core::Parameter::name);
    if (parameter == usual.parameters.end())
      refuse("unknown-parameter", fmt::format("the model has no parameter '{}'", name), {},
             suggest_or_list(name, names, "parameters"));
    if (std::ranges::count(task.unknowns, name) > 1) refuse("usage", fmt::format("--for {} is given twice", name));
    opening.axes.push_back(axis_of(*parameter));
    opening.usual.push_back(parameter->number);
  }
  if (task.step) read_step(*task.step, opening.axes);

  for (const core::Family& part : task.parts) {
    opening.families.emplace_back(
        [&](const Variation& variation) { return with_errors_watched(part(variation), task.options.properties); });
  }
  try {
    for (const core::Family& part : opening.families) opening.parts.push_back(part({.unknowns = task.unknowns}));
  } catch (const InputError& error) {
    opening.parts.clear();
    if (has_few_values(opening.axes)) return opening;
    const Diagnostic& cause = error.diagnostic();
    refuse("unsolvable", fmt::format("cannot solve for {}: {}", join(task.unknowns), cause.message), cause.span,
           fmt::format("declare a range of at most {} values, as in 'param {}: {}', and each is tried; for sizes, see "
                       "'prove --any-size'",
                       kMostToTry, opening.axes[0].name, opening.axes[0].is_duration ? "0s..1m" : "1..4"));
  }
  for (size_t i = 0; i < opening.axes.size(); ++i) opening.axes[i].considered = opening.parts[0].unknowns[i].range;
  return opening;
}

}  // namespace kr::solve
