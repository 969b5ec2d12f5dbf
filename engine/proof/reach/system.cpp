#include "proof/reach/system.hpp"

namespace kr::reach {
namespace {

using core::kFalse;
using core::Op;
using TypeKind = core::Type::Kind;

constexpr size_t kNowhere = SIZE_MAX;
constexpr std::uint64_t kMostListed = 16;
constexpr Expr kZero = kFalse;
constexpr core::Range kReadings{0, kUnbounded};

}  // namespace

System::System(core::Model& source, Expr assumption, const std::vector<bool>& families)
    : model(source),
      pool(source.pool),
      assumption(assumption),
      places_(source.slots.size() + 1 + source.actions.size(), kNowhere),
      delay_slot_(static_cast<int>(source.slots.size())),
      live_(core::rewriter(pool, [this](const core::Node& leaf) {
        const core::Range range = model.slots[leaf.slot].range;
        return pool.slot(leaf.slot, range.single() ? range : leaf.range);
      })) {
  delay = pool.slot(delay_slot_, kReadings);
  latest = pool.constant(kUnbounded);
  add_slots();
  for (int action = 0; action < std::ssize(model.actions); ++action) {
    if (model.timed(model.actions[action]) && families[model.actions[action].family]) add_clock(action);
  }
  places_[delay_slot_] = delay_place();
  for (int action = 0; action < std::ssize(model.actions); ++action) add_move(action);
  before_.resize(moves.size());
  for (size_t index = 0; index < model.initial.size(); ++index) {
    const std::vector<Expr> cells = model.start(index);
    std::vector<Expr>& start = starts.emplace_back();
    for (const Variable& variable : variables) {
      const Expr otherwise = variable.kind == Variable::Kind::Unknown ? variable.leaf : kZero;
      start.push_back(variable.kind == Variable::Kind::Slot ? cells[variable.index] : otherwise);
    }
  }
}

void System::add_slots() {
  for (int index = 0; index < std::ssize(model.unknowns); ++index) {
    const core::Unknown& unknown = model.unknowns[index];
    const Expr leaf = pool.slot(index, unknown.range, Op::Unknown);
    bounds.push_back({variables.size(), unknown.range});
    variables.push_back(
        {Variable::Kind::Unknown, index, unknown.name, leaf, leaf, false, true, unknown.range.span() > kMostListed});
  }
  for (int index = 0; index < std::ssize(model.slots); ++index) {
    const core::Slot& slot = model.slots[index];
    if (slot.range.single()) continue;
    const core::Type& type = slot.type->is(TypeKind::Optional) ? *slot.type->element : *slot.type;
    const bool flag = slot.range == core::Range{0, 1};
    const Expr leaf = pool.slot(index, slot.range);
    places_[index] = variables.size();
    bounds.push_back({variables.size(), slot.range});
    const bool number = !flag && (type.is(TypeKind::Int) || type.is(TypeKind::Duration));
    variables.push_back(
        {Variable::Kind::Slot, index, slot.name, leaf, leaf, flag, number, number && slot.range.span() > kMostListed});
  }
}

// A clock is cleared on leaving a state where its action is disabled, not on entering it. Nothing reads it meanwhile.
void System::add_clock(int action) {
  const core::Action& timed = model.actions[action];
  const int slot = delay_slot_ + 1 + action;
  const Expr clock = pool.slot(slot, kReadings);
  const Expr guard = live_(timed.guard);
  const Expr waited = pool.make(Op::Add, clock, delay);
  places_[slot] = variables.size();
  variables.push_back(
      {Variable::Kind::Clock, action, "waited " + timed.id, clock, pool.choose(guard, waited, kZero), false, true});

  const auto [unbounded, within] = core::split_duration(pool, live_(timed.within));
  const bool fixed = unbounded == kFalse && pool.reads({&within, 1}).empty();
  // A deadline that has shrunk to less than the wait allows no delay, but it does allow a step.
  const Expr deadline = pool.make(Op::Max, within, fixed ? kZero : clock);
  const Expr pressed = pool.both(guard, pool.negate(unbounded));
  const Expr spare = pool.choose(pressed, pool.make(Op::Sub, deadline, clock), pool.constant(kUnbounded));
  in_time = pool.both(in_time, at_most(pool.choose(pressed, waited, kZero), pool.choose(pressed, deadline, kZero)));
  latest = pool.make(Op::Min, latest, spare);
  if (fixed) punctual = pool.both(punctual, at_most(clock, deadline));
}

Expr System::shortfall(int action) {
  const size_t clock = places_[delay_slot_ + 1 + action];
  return clock == kNowhere ? kZero : pool.make(Op::Sub, live_(model.actions[action].after), variables[clock].leaf);
}

void System::add_move(int index) {
  const core::Action& action = model.actions[index];
  const Expr fires = live_(action.fires);
  if (fires == kFalse) return;
  const Expr lacking = shortfall(index);
  Move move{index, fires, pool.make(Op::Max, lacking, kZero), pool.both(fires, at_most(lacking, delay)), {}};
  for (const core::Update& update : action.updates) {
    const size_t variable = places_[update.slot];
    if (variable == kNowhere) continue;
    const Expr value = live_(update.value);
    if (!core::Range{0, 1}.covers(pool.range(value))) variables[variable].flag = false;
    move.writes.push_back({variable, value});
  }
  if (const size_t clock = places_[delay_slot_ + 1 + index]; clock != kNowhere) move.writes.push_back({clock, kZero});
  moves.push_back(std::move(move));
}

Expr System::meets(const core::Goal::Step& step) {
  const Expr ready = pool.both(live_(model.actions[step.action].guard), live_(step.when));
  const Expr wait = pool.make(Op::Max, shortfall(step.action), kZero);
  if (wait == kZero || ready == kFalse) return ready;
  const core::Rewriter waiting = core::rewriter(
      pool, [&](const core::Node& leaf) { return leaf.slot == delay_slot_ ? wait : pool.slot(leaf.slot, leaf.range); });
  return pool.both(ready, waiting(in_time));
}

Expr System::meets(const core::Goal& goal) {
  Expr any = live_(goal.state);
  for (const core::Goal::Step& step : goal.steps) any = pool.either(any, meets(step));
  return any;
}

Expr System::meets_any(const std::vector<core::Goal>& goals, bool by_steps) {
  Expr any = kFalse;
  for (const core::Goal& goal : goals) any = pool.either(any, meets(by_steps ? goal : core::Goal{goal.state}));
  return any;
}

Expr System::before(size_t move, Expr expr) {
  if (!before_[move]) {
    before_[move] = core::rewriter(pool, [this, move](const core::Node& leaf) {
      const std::vector<Move::Write>& writes = moves[move].writes;
      const auto write = std::ranges::find(writes, place(leaf), &Move::Write::variable);
      return write == writes.end() ? variables[place(leaf)].idle : write->value;
    });
  }
  return before_[move](expr);
}

core::Evaluator System::evaluator(const Point& point) const {
  return core::fold<Int>(pool, [this, &point](Expr, const core::Node& node, const auto& operand) {
    const int count = arity(node.op);
    if (count == 0) return node.op == Op::Const ? node.range.lo : point[place(node)];
    const auto exactly = [&](int i) { return i < count ? core::Range{operand(i), operand(i)} : core::Range{}; };
    return core::apply(node.op, exactly(0), exactly(1), exactly(2)).lo;
  });
}

Point System::successor(const Point& point, size_t move) const {
  const core::Evaluator value_of = evaluator(point);
  Point next(point.size());
  for (size_t i = 0; i < variables.size(); ++i) next[i] = value_of(variables[i].idle);
  for (const auto& [variable, value] : moves[move].writes) next[variable] = value_of(value);
  return next;
}

core::State System::state_of(const Point& point) const {
  core::State state;
  for (size_t slot = 0; slot < model.slots.size(); ++slot)
    state.push_back(places_[slot] == kNowhere ? model.slots[slot].range.lo : point[places_[slot]]);
  return state;
}

std::vector<Int> System::unknowns_of(const Point& point) const {
  return {point.begin(), point.begin() + std::ssize(model.unknowns)};
}

}  // namespace kr::reach
