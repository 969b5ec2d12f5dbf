#include "language/compile/watch.hpp"

#include "language/compile/collections.hpp"
#include "language/compile/idioms.hpp"

namespace kr::compile {

Watch::Watch(Elaborator& elaborator, ActionBuilder& builder, const Symbol& symbol)
    : elaborator_(elaborator), machine_(elaborator.machine), builder_(builder), symbol_(symbol) {
  const syntax::ExprPtr& history = symbol.declaration->history;
  if (!history) return;
  const Elaborator::Activation activation(elaborator, symbol);
  const Int length = machine_.pool.range(elaborator.constant(*history, machine_.types.basic(Kind::Int)).scalar()).lo;
  if (length == 0) return;
  const Type* queue = machine_.types.queue(length, symbol.type, history->span);
  const Type* all = elaborator.indexed_by(elaborator.actor_indices(symbol), queue, history->span);
  histories_ = machine_.allocate(symbol.full_name() + ".history", all, history->span, true);
}

void Watch::add_standby(bool in_library) {
  standbys_ = machine_.allocate(symbol_.full_name() + ".standby", symbol_.place.type, symbol_.span(), true);
  standby_in_library_ = in_library;
}

Value Watch::source() { return elaborator_.evaluate_as(*symbol_.declaration->value, symbol_.type); }

void Watch::prepare() {
  builder_.for_each_instance({symbol_, symbol_.declaration->step}, [&](const Binding& indices, const Binding&) {
    Instance instance{indices, elaborator_.at(symbol_.place, indices, symbol_.span()), {}, source(), {}};
    if (histories_) instance.history = elaborator_.at(*histories_, indices, symbol_.span());
    if (standbys_) instance.standby = elaborator_.at(*standbys_, indices, symbol_.span());
    instance.reads = machine_.pool.reads(instance.source.cells);
    instances_.push_back(std::move(instance));
    std::ranges::move(machine_.context.errors, std::back_inserter(machine_.model.errors));
  });
}

// A source that fails may be out of range. The search then stops at once, but the state must still be one that packs.
void Watch::start_equal(core::State& state) const {
  for (const Instance& instance : instances_) {
    const core::Evaluator value_of = core::evaluator(machine_.pool, state);
    int slot = instance.cache.choices[0].offset;
    for (const Expr cell : instance.source.cells) {
      const Range range = machine_.model.slots[slot].range;
      state[slot++] = std::clamp(value_of(cell), range.lo, range.hi);
    }
    if (!instance.standby) continue;
    std::copy_n(state.begin() + instance.cache.choices[0].offset, instance.source.cells.size(),
                state.begin() + instance.standby->choices[0].offset);
  }
}

void Watch::start_equal(Cells& state) const {
  for (const Instance& instance : instances_) {
    const core::Rewriter at_start =
        core::rewriter(machine_.pool, [&](const core::Node& leaf) { return state[leaf.slot]; });
    for (size_t i = 0; i < instance.source.cells.size(); ++i) {
      const Expr value = at_start(instance.source.cells[i]);
      state[instance.cache.choices[0].offset + i] = value;
      if (instance.standby) state[instance.standby->choices[0].offset + i] = value;
    }
  }
}

void Watch::record_history() {
  core::Pool& pool = machine_.pool;
  const Span& span = symbol_.span();
  for (const Instance& instance : instances_) {
    const auto written = [&](int slot) { return machine_.context.written.contains(slot); };
    if (!instance.history || std::ranges::none_of(instance.reads, written)) continue;
    const Scoped frame(elaborator_.frame, {.owner = &symbol_, .instance = instance.indices});
    elaborator_.bind(symbol_.actor->declaration->indices, instance.indices);
    const Value latest = back_or(machine_, *instance.history, machine_.read(instance.cache));
    const Expr unchanged = machine_.equal(source(), instance.source, span);
    const auto superseded =
        machine_.assuming(pool.negate(pool.either(unchanged, machine_.equal(latest, instance.source, span))));
    {
      const auto full = machine_.assuming(is_full(machine_, *instance.history));
      elaborator_.limit({{full_history(symbol_)}}, span);
    }
    push(machine_, *instance.history, instance.source, span);
  }
}

void Watch::build_step(const std::string& suffix, const std::function<Expr(const Instance&)>& guard,
                       const std::function<void(const Instance&)>& copy) {
  auto instance = instances_.begin();
  builder_.build({.owner = symbol_,
                  .step = symbol_.declaration->step,
                  .suffix = suffix,
                  .fairness = core::Fairness::Strong,
                  .enter = [&](const Binding&) { return guard(*instance); },
                  .before_body = [&] { copy(*instance++); }});
}

Expr Watch::relist() {
  const Span& span = symbol_.span();
  const auto own = [&](const Place& all) { return elaborator_.at(all, elaborator_.frame.instance, span); };
  const Place cache = own(symbol_.place);
  const Value listed = machine_.read(own(standbys_.value()));
  machine_.write(cache, listed, span);
  if (histories_) machine_.write(own(*histories_), machine_.placeholder(own(*histories_).type), span);
  const auto instance = std::ranges::find(instances_, cache.choices[0].offset,
                                          [](const Instance& each) { return each.cache.choices[0].offset; });
  return machine_.pool.negate(machine_.equal(listed, instance->source, span));
}

void Watch::run_block() {
  const Scoped frame(elaborator_.frame, {.owner = &symbol_, .instance = elaborator_.frame.instance});
  const Scoped path(machine_.context.path, kTrue);
  elaborator_.bind(symbol_.actor->declaration->indices, elaborator_.frame.instance);
  elaborator_.run(symbol_.declaration->step.body);
}

void Watch::build_standby() {
  const Span& span = symbol_.span();
  std::vector<core::Action>& actions = machine_.model.actions;
  const std::string sentence = standby_catches_up(symbol_);
  const size_t first = actions.size();
  auto instance = instances_.begin();
  builder_.build({.owner = symbol_,
                  .step = symbol_.declaration->step,
                  .suffix = ".standby",
                  .fairness = core::Fairness::Strong,
                  .enter =
                      [&](const Binding&) {
                        const Value held = machine_.read(instance->standby.value());
                        return machine_.pool.negate(machine_.equal(held, instance->source, span));
                      },
                  .before_body =
                      [&] {
                        machine_.write(instance->standby.value(), instance->source, span);
                        machine_.context.says.push_back({kTrue, {{sentence}}, span});
                        machine_.context.path = kFalse;  // The block is the controller's, and does not run.
                        ++instance;
                      }});
  for (size_t i = first; i < actions.size(); ++i) {
    actions[i].name += ".standby";
    actions[i].in_library = standby_in_library_;
  }
}

void Watch::build() {
  core::Pool& pool = machine_.pool;
  std::vector<core::Action>& actions = machine_.model.actions;
  const Span& span = symbol_.span();
  for (const Instance& instance : instances_) {
    core::Watch watch{symbol_.name(), static_cast<int>(actions.size() + (&instance - instances_.data())), {}};
    int slot = instance.cache.choices[0].offset;
    for (const Expr cell : instance.source.cells) watch.cells.push_back({slot++, cell});
    machine_.model.watches.push_back(std::move(watch));
  }
  const auto pending = [&](const Instance& instance) {
    return instance.history ? pool.less(pool.constant(0), length(machine_, *instance.history).scalar()) : kFalse;
  };
  build_step(
      "",
      [&](const Instance& instance) {
        return pool.either(pending(instance),
                           pool.negate(machine_.equal(machine_.read(instance.cache), instance.source, span)));
      },
      [&](const Instance& instance) {
        machine_.write(instance.cache, instance.source, span);
        if (instance.history) machine_.write(*instance.history, machine_.placeholder(instance.history->type), span);
      });
  if (standbys_) build_standby();
  if (!histories_) return;

  const size_t first = actions.size();
  build_step(".older", pending, [&](const Instance& instance) {
    machine_.write(instance.cache, front(machine_, instance.history.value(), span), span);
    pop(machine_, instance.history.value(), span);
  });
  // Older versions may always be skipped, and the deadline is for catching up altogether.
  for (size_t i = first; i < actions.size(); ++i) {
    actions[i].within = pool.constant(kUnbounded);
    actions[i].fairness = core::Fairness::None;
  }
}

}  // namespace kr::compile
