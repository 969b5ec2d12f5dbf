#include "plain/machine.hpp"

#include <algorithm>
#include <stdexcept>

#include "plain/printer.hpp"

namespace plain {
namespace {

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

std::string enclosed(char open, const std::vector<Symbol>& symbols, const Cells& values, char close) {
  if (symbols.empty()) return "";
  std::string text(1, open);
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    text += (i == 0 ? "" : ", ") + print_value(symbols[i]->type, values[i]);
  }
  return text + close;
}

std::vector<Symbol> kept_by(const Process& process) {
  std::vector<Symbol> kept = process.start.parameters;
  for (const Statement& statement : process.start.body) {
    if (statement.what == Do::Let || statement.what == Do::Var) kept.push_back(statement.symbol);
  }
  return kept;
}

Type frame_type(const Process& process) {
  std::vector<Type> fields{optional_of(range(0, std::ssize(process.steps) - 1))};
  for (const Symbol& symbol : kept_by(process)) fields.push_back(symbol->type);
  return structure("", {}, fields);
}

Type indexed(const std::vector<Symbol>& index, const Type& type) {
  return index.empty() ? type : array_of(index.front()->type, type);
}

Number longest(const Model& model, const std::optional<Expr>& bound) {
  if (!bound) return 0;
  if (bound->op != Op::Literal) return model.longest_wait;
  return bound->number == kForever ? 0 : bound->number;
}

// No bound of the action tells later readings of its clock from this one.
Number last_reading(const Model& model, const Action& action) {
  return std::max(longest(model, action.after), longest(model, action.within));
}

void extend(Label& label, const std::string& part) {
  label.id += "." + part;
  label.name += "." + part;
}

}  // namespace

Machine::Machine(const Model& model, Time time) : model_(model), time_(time), evaluator_(model) {
  for (const Symbol& variable : model.variables) layout_.push_back(stored_type(variable));
  std::size_t offset = model.variable_cells;
  for (const Actor& actor : model.actors) {
    std::vector<Instance> selves;
    for (const Cells& index : choices_for(actor.index)) {
      const Label label{actor.name + enclosed('[', actor.index, index, ']'), actor.name,
                        actor.environment ? Fairness::None : Fairness::Weak};
      selves.push_back({label, actor.index, index});
    }
    for (const Instance& self : selves) {
      for (const Action& action : actor.actions) {
        Instance base = self;
        extend(base.label, action.name);
        add_action(base, action);
      }
      for (const Watch& watch : actor.watches) {
        Instance& sync = instances_.emplace_back(self);
        extend(sync.label, watch.cache->name);
        sync.label.fairness = Fairness::Strong;
        sync.action.within = watch.within;
        sync.watch = &watch;
        sync.cache = own(actor, watch.cache);
      }
    }
    for (const Process& process : actor.processes) {
      layout_.push_back(indexed(actor.index, indexed(process.index, frame_type(process))));
      for (const Instance& self : selves) add_process(self, process, offset);
    }
  }
}

void Machine::add_action(const Instance& base, const Action& action) {
  for (const Cells& arguments : choices_for(action.parameters)) {
    Instance& instance = instances_.emplace_back(base);
    instance.label.id += enclosed('(', action.parameters, arguments, ')');
    instance.label.arguments = arguments;
    if (action.strong) instance.label.fairness = Fairness::Strong;
    instance.action = action;
    append(instance.bound, action.parameters);
    append(instance.values, arguments);
  }
}

void Machine::add_process(const Instance& base, const Process& process, std::size_t& offset) {
  for (const Cells& index : choices_for(process.index)) {
    Instance start = base;
    extend(start.label, process.start.name);
    start.label.id += enclosed('[', process.index, index, ']');
    append(start.bound, process.index);
    append(start.values, index);
    start.frame = {.offset = offset, .kept = kept_by(process), .position = kNone, .next = 0};
    add_action(start, process.start);
    for (Number position = 0; position < std::ssize(process.steps); ++position) {
      Instance step = start;
      extend(step.label, process.steps[position].name);
      step.frame->position = position;
      step.frame->next = position + 1 < std::ssize(process.steps) ? position + 1 : kNone;
      add_action(step, process.steps[position]);
    }
    offset += frame_type(process)->cells;
  }
}

std::vector<Label> Machine::labels() const {
  std::vector<Label> all;
  all.reserve(instances_.size());
  for (const Instance& instance : instances_) all.push_back(instance.label);
  return all;
}

State Machine::initial() {
  Cells cells;
  for (const Symbol& variable : model_.variables) {
    const Type type = stored_type(variable);
    append(cells, variable->fill ? Cells(type->cells, *variable->fill) : first_value(type));
  }
  for (std::size_t i = model_.variables.size(); i < layout_.size(); ++i) append(cells, Cells(layout_[i]->cells, kNone));
  for (const Instance& instance : instances_) {
    if (instance.watch != nullptr) cells = fire(instance, cells);
  }
  return {cells, Cells(time_ == Time::Kept ? instances_.size() : 0, 0)};
}

void Machine::prepare(const Instance& instance, const Cells& cells) {
  evaluator_.enter(cells);
  evaluator_.bind(instance.bound, instance.values);
  if (!instance.frame || instance.frame->position == kNone) return;
  const Number* saved = &cells[instance.frame->offset] + 1;
  for (const Symbol& symbol : instance.frame->kept) {
    std::copy_n(saved, symbol->type->cells, evaluator_.cells_of(symbol));
    saved += symbol->type->cells;
  }
}

// Nothing if the instance is disabled.
std::optional<Machine::Window> Machine::window(const Instance& instance, const Cells& cells) {
  if (instance.frame && cells[instance.frame->offset] != instance.frame->position) return std::nullopt;
  prepare(instance, cells);
  const Action& action = instance.action;
  if (instance.watch != nullptr && evaluator_.value(*instance.cache) == evaluator_.value(instance.watch->source)) {
    return std::nullopt;
  }
  if (action.guard && !evaluator_.test(*action.guard)) return std::nullopt;
  Window result;
  if (action.after) result.after = evaluator_.number(*action.after);
  if (result.after == kForever) return std::nullopt;
  if (action.within) result.within = evaluator_.number(*action.within);
  for (const Number bound : {result.after, result.within}) {
    if (bound != kForever && (bound < 0 || bound > model_.longest_wait)) {
      throw std::logic_error("a wait is out of range");
    }
  }
  return time_ == Time::Kept ? result : Window{};
}

Cells Machine::fire(const Instance& instance, const Cells& cells) {
  prepare(instance, cells);
  if (instance.watch != nullptr) evaluator_.store(*instance.cache, evaluator_.value(instance.watch->source));
  const Flow flow = evaluator_.run(instance.action.body);
  Cells next = evaluator_.state();
  if (instance.frame) {
    const bool ends = flow == Flow::Stop || instance.frame->next == kNone;
    std::size_t cell = instance.frame->offset;
    next[cell++] = ends ? kNone : instance.frame->next;
    for (const Symbol& symbol : instance.frame->kept) {
      for (std::size_t i = 0; i < symbol->type->cells; ++i)
        next[cell++] = ends ? kNone : evaluator_.cells_of(symbol)[i];
    }
  }
  return next;
}

State Machine::successor(const State& state, std::size_t fired) {
  State next{fire(instances_[fired], state.cells), state.clocks};
  for (std::size_t i = 0; i < next.clocks.size(); ++i) {
    try {
      if (next.clocks[i] != 0 && (i == fired || !window(instances_[i], next.cells))) next.clocks[i] = 0;
    } catch (const Fault&) {
      // The fault belongs to the successor, whose own moves report it.
      next.clocks[i] = 0;
    }
  }
  return next;
}

Moves Machine::moves(const State& state) {
  Moves result;
  State later = state;
  bool time_may_pass = true;
  for (std::size_t i = 0; i < instances_.size(); ++i) {
    try {
      const std::optional<Window> open = window(instances_[i], state.cells);
      if (!open) continue;
      result.enabled.push_back(i);
      const Number clock = time_ == Time::Kept ? state.clocks[i] : 0;
      if (clock + 1 > open->within) time_may_pass = false;
      if (time_ == Time::Kept) later.clocks[i] = std::min(clock + 1, last_reading(model_, instances_[i].action));
      if (clock >= open->after) result.steps.push_back({i, successor(state, i)});
    } catch (const Fault&) {
      result.fault = true;
    } catch (const Cut&) {
      result.cut = true;
      result.cut_stops_time = result.cut_stops_time || instances_[i].action.within.has_value();
    }
  }
  if (time_may_pass) result.tick = std::move(later);
  return result;
}

}  // namespace plain
