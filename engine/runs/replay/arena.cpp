#include "runs/replay/arena.hpp"

#include <algorithm>
#include <set>

#include "language/compile/compile.hpp"

namespace kr::replay {
namespace {

// What a table leaves out takes its type's first value, so this is the same model with one of everything.
Data in_miniature(const Data& data) {
  if (std::holds_alternative<Data::List>(data.value)) return {Data::List{}};
  if (std::holds_alternative<Data::Set>(data.value)) return {Data::Set{}};
  if (std::holds_alternative<Data::Record>(data.value)) return {Data::Record{}};
  const auto* count = std::get_if<std::int64_t>(&data.value);
  return count != nullptr ? Data{std::min<std::int64_t>(*count, 1)} : data;
}

Settings settings_of(const Arena::Source& source) {
  Settings settings = source.variation.settings;
  settings.insert(source.settings.begin(), source.settings.end());
  return settings;
}

}  // namespace

Arena::Arena(Source source, Budget& budget)
    : source_(std::move(source)), budget_(budget), compiled_(compile_if_small()) {
  renew();
}

void Arena::renew() {
  outline_.parameters.clear();  // Their types are the world's.
  world_.reset();
  world_ = std::make_unique<evaluate::World>(source_.program, settings_of(source_), source_.inputs, budget_,
                                             source_.variation.sizes);
  outline_ = {.symmetric = world_->names().symmetric,
              .properties = world_->properties(),
              .parameters = world_->parameters(),
              .assumptions = world_->assumptions()};
}

std::optional<core::Model> Arena::compile_if_small() const {
  try {
    if (source_.is_worth_compiling) return compile(source_.program);
  } catch (const InputError& error) {
    if (error.diagnostic().code != "too-large") throw;
  }
  if (!source_.variation.trusts_library || !std::ranges::all_of(source_.program.files, &syntax::File::in_library))
    check_types(source_.program);
  return {};
}

core::Model Arena::compile(const syntax::Program& edited) const {
  return compile::compile(edited, source_.settings, source_.inputs, source_.variation);
}

void Arena::check_types(const syntax::Program& edited) const {
  Inputs inputs;
  for (const auto& [name, data] : source_.inputs) inputs[name] = in_miniature(data);
  try {
    compile::compile(edited, source_.settings, inputs, source_.variation);
  } catch (const InputError& error) {
    // These are about values, which the miniature does not have.
    const std::string& code = error.diagnostic().code;
    if (code != "too-large" && !code.starts_with("bad-")) throw;
  }
}

walk::Question Arena::question(const std::string& property) {
  walk::Question question{stepper().claim(property)};
  if (source_.objects.empty()) return question;
  question.cares_for = [this](const std::optional<Origin>& blamed) {
    return !blamed ||
           std::ranges::any_of(source_.objects, [&](const Origin& each) { return is_same_name(each, *blamed); });
  };
  return question;
}

std::vector<std::string> Arena::assumptions(const std::function<bool(size_t)>& is_used) const {
  const std::vector<core::Parameter>& parameters = (compiled_ ? *compiled_ : outline_).parameters;
  std::set<size_t> timing;
  for (size_t index = 0; compiled_ && index < compiled_->actions.size(); ++index) {
    const core::Action& action = compiled_->actions[index];
    if (action.guard != core::kFalse && is_used(index))
      timing.insert(action.timing_parameters.begin(), action.timing_parameters.end());
  }
  std::vector<std::string> lines;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const core::Parameter& parameter = parameters[index];
    if (compiled_ ? timing.contains(index) : parameter.type->is(core::Type::Kind::Duration))
      lines.push_back(parameter.name + '=' + parameter.value);
  }
  std::ranges::copy(outline_.assumptions, std::back_inserter(lines));
  return lines;
}

}  // namespace kr::replay
