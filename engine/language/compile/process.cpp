#include "language/compile/process.hpp"

namespace kr::compile {

Process::Process(Elaborator& elaborator, ActionBuilder& builder, Symbol& symbol)
    : elaborator_(elaborator), machine_(elaborator.machine), builder_(builder), symbol_(symbol) {
  const syntax::Step& start = symbol.declaration->step;
  std::vector<std::vector<Value>> values;
  builder.for_each_instance({symbol, start}, [&](const Binding& indices, const Binding& arguments) {
    Frame& frame = elaborator.frame;
    frame.position = elaborator.at(symbol.place, indices, symbol.span());
    const size_t first = frame.locals.size();
    elaborator.bind(start.parameters, arguments);
    machine_.context.may_write = true;
    elaborator.run(start.body);
    values.resize(frame.locals.size() - first);
    for (size_t i = 0; i < values.size(); ++i) {
      const auto& [name, place] = frame.locals[first + i];
      values[i].push_back(machine_.read(place));
      if (i == variables_.size()) variables_.push_back({name, place.type, place.fixed, {}});
    }
  });
  if (symbol.declaration->stages.empty()) variables_.clear();

  for (size_t i = 0; i < variables_.size(); ++i) {
    Variable& variable = variables_[i];
    const Span& span = variable.name.span;
    const Type* written = variable.type;
    if (variable.fixed != nullptr) variable.type = machine_.storable(values[i], span);
    const Type* stored =
        variable.type->is(Kind::Symmetric) ? machine_.types.optional(variable.type, span) : variable.type;
    const Type* all = elaborator.indexed_by(elaborator.actor_indices(symbol),
                                            elaborator.indexed_by(symbol.indices, stored, span), span);
    variable.all = machine_.allocate(symbol.full_name() + "." + variable.name.text, all, span, true);
    symbol.variables[variable.name.text] = {variable.all, written->is(Kind::Symmetric) ? stored : written};
  }
}

Expr Process::enter(const Binding& indices, Int stage) {
  const Place position = elaborator_.at(symbol_.place, indices, symbol_.span());
  elaborator_.frame.position = position;
  places_.clear();
  for (const Variable& variable : variables_) {
    places_.push_back(elaborator_.at(variable.all, indices, symbol_.span()));
    if (stage == 0) continue;
    Place seen = places_.back().part(variable.type, 0);
    seen.fixed = variable.fixed;
    elaborator_.declare(variable.name, std::move(seen));
  }
  return machine_.pool.equal(machine_.read(position).scalar(), machine_.pool.constant(stage));
}

void Process::finish(Int stage, const Span& span) {
  const Frame& frame = elaborator_.frame;
  elaborator_.go_to(stage == std::ssize(symbol_.declaration->stages) ? 0 : stage + 1, span);
  machine_.context.path = kTrue;
  const Expr ended = machine_.pool.equal(machine_.read(frame.position.value()).scalar(), machine_.pool.constant(0));
  const auto goes_on = machine_.assuming(machine_.pool.negate(ended));
  for (size_t i = 0; i < places_.size() && stage == 0; ++i) {
    machine_.write(places_[i], machine_.read(frame.locals[frame.locals.size() - places_.size() + i].place), span);
  }
  machine_.context.path = stage == 0 ? kFalse : ended;
  for (const Place& place : places_) machine_.write(place, machine_.placeholder(place.type), span);
}

void Process::end_all() {
  const auto clear = [&](const Place& all) {
    const Place own = elaborator_.at(all, elaborator_.frame.instance, symbol_.span());
    machine_.write(own, machine_.placeholder(own.type), symbol_.span());
  };
  clear(symbol_.place);
  for (const Variable& variable : variables_) clear(variable.all);
}

void Process::build() {
  const syntax::Declaration& declaration = *symbol_.declaration;
  bool may_start = true;  // If not, its steps need only be checked for their types.
  const auto add = [&](const syntax::Step& step, Int stage) {
    builder_.build({.owner = symbol_,
                    .step = step,
                    .suffix = stage == 0 ? "" : "." + step.name.text,
                    .fairness = fairness_of(symbol_, step),
                    .enter =
                        [&](const Binding& indices) {
                          return machine_.pool.both(enter(indices, stage), may_start ? kTrue : kFalse);
                        },
                    .after_body = [&] { finish(stage, step.name.span); }});
  };
  const auto first = std::ssize(machine_.model.actions);
  add(declaration.step, 0);
  may_start = std::any_of(machine_.model.actions.begin() + first, machine_.model.actions.end(),
                          [](const core::Action& start) { return start.guard != kFalse; });
  std::map<std::string, Span> names;
  for (size_t stage = 0; stage < declaration.stages.size(); ++stage) {
    for (const syntax::Step& step : declaration.stages[stage]) {
      if (!names.emplace(step.name.text, step.name.span).second) refuse_duplicate(step.name, names[step.name.text]);
      add(step, static_cast<Int>(stage) + 1);
    }
  }
}

}  // namespace kr::compile
