#include "proof/any_size/small_sizes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "check/check.hpp"
#include "check/trace/variation.hpp"

namespace kr::any_size {
namespace {

using check::PropertyResult;
using check::Verdict;

constexpr std::uint64_t kStatesForEachSize = 200'000;
constexpr int kMostMembersExplored = 12;
constexpr Millis kTimeForEachSmallSize = 4'000;
constexpr Millis kTimeForEachLargerSize = 1'000;
constexpr int kMoreWithDeadline = 10;

std::string in_words(std::vector<std::string> parts) {
  if (parts.size() < 2) return join(parts);
  const std::string last = parts.back();
  parts.pop_back();
  return join(parts) + " and " + last;
}

void add_new(std::vector<std::string>& to, const std::vector<std::string>& more) {
  std::ranges::copy_if(more, std::back_inserter(to),
                       [&](const std::string& each) { return std::ranges::count(to, each) == 0; });
}

}  // namespace

SmallSizes::SmallSizes(const syntax::Program& program, const core::Family& family, check::Options options,
                       Budget& budget, check::Result& result)
    : own_model(family({})),
      family_(family),
      options_(std::move(options)),
      budget_(budget),
      result_(result),
      time_for_each_(kTimeForEachSmallSize) {
  // Building native code takes longer than these searches do.
  if (options_.search.backend == search::Backend::Auto) options_.search.backend = search::Backend::Interpreter;
  const compile::Symbols symbols(program);
  for (const core::SymmetricType& type : own_model.symmetric) {
    own.push_back(static_cast<int>(type.members.size()));
    const Symbol& symbol = **std::ranges::find_if(symbols.all(), [&](const Symbol* each) {
      return each->kind() == Declared::Symmetric && each->name() == type.name;
    });
    const Symbol* parameter = size_parameter(symbols, symbol);
    parameters_.push_back(parameter != nullptr ? parameter->name() : "");
    vary_plainly_ = vary_plainly_ && (parameter != nullptr || symbol.declaration->value->kind == Form::Integer);
  }
}

Sizes SmallSizes::all(int members) const {
  Sizes sizes(own.size(), members);
  return sizes;
}

Sizes SmallSizes::tied(Sizes sizes) const {
  for (size_t i = 0; i < sizes.size(); ++i) {
    for (size_t j = 0; j < sizes.size(); ++j) {
      if (!parameters_[i].empty() && parameters_[i] == parameters_[j]) sizes[i] = std::max(sizes[i], sizes[j]);
    }
  }
  return sizes;
}

std::optional<core::Model> SmallSizes::compile(Sizes sizes) {
  sizes = tied(sizes);
  if (sizes == own) return own_model;
  Variation variation;
  for (size_t i = 0; i < sizes.size(); ++i) {
    variation.sizes[own_model.symmetric[i].name] = sizes[i];
    if (!parameters_[i].empty()) variation.settings[parameters_[i]] = {std::to_string(sizes[i])};
  }
  try {
    return family_(variation);
  } catch (const InputError& error) {
    if (error.diagnostic().code == "order-dependent") disorder_ = error.diagnostic();
    add_new(result_.warnings,
            {fmt::format("with {}, the model does not compile: {}", describe(sizes), error.diagnostic().message)});
    return {};
  }
}

std::vector<core::Model> SmallSizes::specimens() {
  std::vector<core::Model> models;
  for (const int members : {2, 3}) {
    if (std::optional<core::Model> model = own.empty() ? std::nullopt : compile(all(members)))
      models.push_back(std::move(*model));
  }
  if (disorder_) throw InputError(*disorder_);
  if (models.empty()) models.push_back(own_model);
  return models;
}

bool SmallSizes::seems_vacuous(const PropertyResult& property) const {
  return property.verdict == Verdict::Holds && idle_.contains(property.name) && !exercised_.contains(property.name);
}

bool SmallSizes::in_question(const PropertyResult& property) const {
  return !result_.error && (property.verdict == Verdict::Inconclusive || seems_vacuous(property));
}

bool SmallSizes::explore(const Sizes& sizes) {
  const auto [entry, fresh] = tried_.try_emplace(tied(sizes), true);
  const auto asked = [&](const PropertyResult& property) { return in_question(property); };
  if (!fresh || std::ranges::none_of(result_.properties, asked)) return entry->second;
  const std::optional<core::Model> model = compile(sizes);
  if (!model) return true;
  options_.properties.clear();
  for (const PropertyResult& property : result_.properties) {
    const bool applies = std::ranges::find(model->properties, property.name, &core::Property::name)->applies;
    if (applies && asked(property)) options_.properties.push_back(property.name);
  }
  if (options_.properties.empty()) return true;
  budget_.announce("exploring with " + describe(entry->first));
  const int effort = budget_.has_deadline() && sizes == own ? kMoreWithDeadline : 1;
  Budget share(budget_, effort * time_for_each_, effort * kStatesForEachSize);
  check::Options untold = options_;
  untold.on_violation = {};  // Not until the counterexample says which sizes it is for.
  check::Result found = check::check(*model, untold, share);
  entry->second = found.stopped.empty();
  record(std::move(found), entry->first);
  budget_.check();
  return entry->second;
}

void SmallSizes::explore_small() {
  if (explore(all(1)) && explore(all(2))) explore(all(3));
  explore(own);
}

void SmallSizes::explore_larger() {
  time_for_each_ = kTimeForEachLargerSize;
  for (size_t sort = 0; sort < own.size(); ++sort) {
    Sizes sizes = all(1);
    while (sizes[sort] <= kMostMembersExplored && explore(sizes)) ++sizes[sort];
  }
  for (int members = 2; members <= kMostMembersExplored && explore(all(members));) ++members;
}

void SmallSizes::record(check::Result found, const Sizes& sizes) {
  check::Stats& stats = result_.stats;
  stats.states += found.stats.states;
  stats.transitions += found.stats.transitions;
  stats.depth = std::max(stats.depth, found.stats.depth);
  stats.backend = found.stats.backend;
  stats.threads = found.stats.threads;
  add_new(result_.limits_reached, found.limits_reached);
  add_new(result_.warnings, found.warnings);
  if (found.stats.exhaustive) exhausted_.push_back(describe(sizes));
  if (found.error) {
    result_.error = std::move(found.error);
    result_.error->decider.reset();
    if (!sizes.empty()) result_.error->diagnostic.message += ", " + with(sizes);
  }
  for (PropertyResult& property : found.properties) {
    if (property.vacuous) idle_.emplace(property.name, property.note);
    if (property.verdict == Verdict::Holds && !property.vacuous) exercised_.insert(property.name);
    if (property.verdict == Verdict::Holds && found.stats.clocks > 0) timed_.insert(property.name);
    if (property.verdict != Verdict::Violated) continue;
    if (sizes != own) property.decider.reset();  // Its numbers are another model's.
    property.note = with(sizes);
    const std::vector<trace::Change> changes = trace::changes_for(difference(sizes));
    for (trace::Timeline& timeline : property.timelines)
      timeline.start.insert(timeline.start.begin(), changes.begin(), changes.end());
    if (!sizes.empty()) findings_.push_back(fmt::format("{} is violated {}", property.name, with(sizes)));
    add_new(findings_, found.assumptions);
    PropertyResult& entry = *std::ranges::find(result_.properties, property.name, &PropertyResult::name);
    if (entry.proof) throw InternalError(fmt::format("{} was proved, but is violated {}", entry.name, with(sizes)));
    entry = std::move(property);
    options_.tell_if_violated(entry);
  }
}

Variation SmallSizes::difference(const Sizes& sizes) const {
  Variation variation;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == own[i]) continue;
    if (parameters_[i].empty()) {
      variation.sizes[own_model.symmetric[i].name] = sizes[i];
    } else {
      variation.settings[parameters_[i]] = {std::to_string(sizes[i])};
    }
  }
  return variation;
}

std::string SmallSizes::describe(const Sizes& sizes) const {
  std::vector<std::string> parts;
  for (size_t i = 0; i < sizes.size(); ++i)
    parts.push_back(fmt::format("{} {}", sizes[i], own_model.symmetric[i].name));
  return in_words(parts);
}

std::string SmallSizes::with(const Sizes& sizes) const {
  std::vector<std::string> options;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (!parameters_[i].empty() && sizes[i] != own[i])
      add_new(options, {fmt::format("--set {}={}", parameters_[i], sizes[i])});
  }
  if (sizes.empty()) return "";
  return "with " + describe(sizes) + (options.empty() ? "" : " (" + join(options, " ") + ")");
}

std::string SmallSizes::scope() const {
  std::vector<std::string> names;
  for (const core::SymmetricType& type : own_model.symmetric) names.push_back(type.name);
  std::vector<std::string> parts;
  if (!names.empty()) parts.push_back("for any number of " + in_words(names));
  for (const core::Parameter& parameter : own_model.parameters) {
    if (parameter.scope && std::ranges::count(parameters_, parameter.name) == 0)
      parts.push_back(fmt::format("only for {}={}", parameter.name, parameter.value));
  }
  return join(parts);
}

void SmallSizes::mark_vacuous() {
  for (PropertyResult& property : result_.properties) {
    if (!seems_vacuous(property)) continue;
    property.vacuous = true;
    property.note = (own.empty() ? "" : "at the sizes that were explored, ") + idle_.at(property.name);
  }
}

std::vector<std::string> SmallSizes::timing_parameters() const {
  std::vector<std::string> settings;
  for (const core::Action& action : own_model.actions) {
    for (const int index : action.timing_parameters) {
      const core::Parameter& parameter = own_model.parameters[index];
      if (std::ranges::count(parameters_, parameter.name) == 0)
        add_new(settings, {parameter.name + "=" + parameter.value});
    }
  }
  return settings;
}

std::vector<std::string> SmallSizes::assumptions() const {
  std::vector<std::string> all = findings_;
  if (!own.empty() && !exhausted_.empty()) all.push_back("every state was explored with " + abridged(exhausted_, "; "));
  add_new(all, own_model.assumptions);
  return all;
}

}  // namespace kr::any_size
