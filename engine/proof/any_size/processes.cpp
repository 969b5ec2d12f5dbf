// A process, as steps: one function says which stage is next, and others keep its arguments and variables.
#include "proof/any_size/system.hpp"

namespace kr::any_size {

void System::allocate_variables(const Symbol& process) {
  const syntax::Step& start = process.declaration->step;
  std::vector<Translator::Variable>& variables = translator.variables[&process];
  if (process.declaration->stages.empty()) return;
  const Place& positions = translator.places.at(&process);
  const Terms before = machine_.start;
  machine_.begin(before);
  Step trial = blank({});
  {
    const Values binding = choose_arguments(dimensions({process, start}), trial);
    const auto scope = enter_instance({process, start}, binding);
    const auto arguments = binding.end() - std::ssize(start.parameters);
    Translator::Frame& frame = translator.frame;
    frame.position = machine_.at(positions, {binding.begin(), arguments});
    frame.starting = true;
    const size_t first = frame.locals.size();
    translator.bind(start.parameters, {arguments, binding.end()});
    translator.run(start.body);
    for (size_t i = first; i < frame.locals.size(); ++i)
      variables.push_back({frame.locals[i].name, frame.locals[i].place.type, {}});
  }
  machine_.begin(before);

  const size_t instances = machine_.leaves(positions.type).size();
  for (Translator::Variable& variable : variables) {
    const bool bare = variable.type->is(Kind::Symmetric);
    const Type* stored = bare ? machine_.types.optional(variable.type, {}) : variable.type;
    variable.all =
        translator.allocate(process.full_name() + "." + variable.name, translator.indices_of(process), stored);
    const size_t width = machine_.leaves(stored).size();
    for (size_t i = 0; i < instances * width; ++i) {
      const Cell& position = translator.cells[positions.choices[0].offset + i / width];
      Cell& cell = translator.cells[variable.all.choices[0].offset + i];
      const Terms holes = logic.holes(cell.leaf.indices);
      const Terms outer(holes.begin(), holes.begin() + std::ssize(position.leaf.indices));
      cell.live = substituted(position.term, logic.holes(position.leaf.indices), outer) != 0;
      const Term vacant = cell.term == machine_.first_value(cell.leaf.type).scalar();
      typed = both(typed, for_all(holes, bare ? cell.live != vacant : cell.live || vacant));
    }
  }
}

void System::visit_stage(const Symbol& process, const syntax::Step& step, Int stage, const Visit& visit) {
  Translator::Frame& frame = translator.frame;
  const Span& span = step.name.span;
  std::vector<Place> places;
  const auto is_at = [&](Int where) {
    return logic.equal(machine_.read(frame.position.value()).scalar(), logic.number(where));
  };
  const auto enter = [&](const Values& indices) {
    frame.position = machine_.at(translator.places.at(&process), indices);
    for (const Translator::Variable& variable : translator.variables.at(&process)) {
      places.push_back(machine_.at(variable.all, indices));
      if (stage != 0) frame.locals.push_back({variable.name, places.back().part(variable.type, 0)});
    }
    return is_at(stage);
  };
  const auto finish = [&] {
    translator.go_to(stage == std::ssize(process.declaration->stages) ? 0 : stage + 1, span);
    const Term ended = is_at(0);
    machine_.context.path = stage == 0 ? negation(ended) : ended;
    for (size_t i = 0; i < places.size(); ++i) {
      const Value value = stage == 0 ? machine_.read(frame.locals[frame.locals.size() - places.size() + i].place)
                                     : machine_.first_value(places[i].type);
      machine_.write(places[i], value, span);
    }
  };
  visit({process, step, stage == 0 ? "" : "." + step.name.text, enter, {}, finish});
}

}  // namespace kr::any_size
