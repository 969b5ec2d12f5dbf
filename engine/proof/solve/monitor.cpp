#include "proof/solve/monitor.hpp"

#include <fmt/core.h>

#include <numeric>

#include "check/agenda.hpp"

namespace kr::solve {
namespace {

using core::Claim;
using core::Expr;
using core::kFalse;
using core::kTrue;
using core::Op;
using Case = core::Property::Case;

class Monitor {
 public:
  Monitor(core::Model& model, size_t original_actions, std::string name)
      : model_(model), pool_(model.pool), watched_(original_actions), name_(std::move(name)), on_(add_slot("on", 1)) {}

  // The window is open from `open` until `close`, which cannot be put off. Steps at its very end come before that.
  core::Goal crowded_window(const Case& rate) {
    const core::Int most = pool_.range(rate.most_term).hi;
    const int seen = add_slot("seen", most + rate.weight);
    const Expr too_many = pool_.less(rate.most_term, read(seen));
    for (size_t index = 0; index < watched_; ++index) {
      if (rate.actions && !std::ranges::binary_search(*rate.actions, index)) continue;
      core::Action& action = model_.actions[index];
      const Expr counts =
          pool_.both(pool_.both(read(on_), pool_.negate(too_many)), model_.across(action)(rate.condition));
      const Expr more =
          pool_.make(Op::Add, pool_.make(Op::Min, read(seen), pool_.constant(most)), pool_.constant(rate.weight));
      if (counts != kFalse) action.updates.push_back({seen, pool_.choose(counts, more, read(seen))});
    }
    add_action("open", pool_.negate(read(on_))).updates = {{on_, kTrue}};
    core::Action& close = add_action("close", read(on_));
    close.within = rate.time_term;
    close.updates = {{on_, kFalse}, {seen, pool_.constant(0)}};
    return {too_many};
  }

  core::Goal long_wait(const Case& deadline) {
    for (size_t index = 0; index < watched_; ++index) {
      core::Action& action = model_.actions[index];
      const Expr awaited = model_.across(action)(deadline.condition);
      if (awaited != deadline.condition) action.updates.push_back({on_, pool_.both(read(on_), pool_.negate(awaited))});
    }
    const Expr waits = pool_.both(deadline.premise, pool_.negate(deadline.condition));
    add_action("begin", pool_.both(pool_.negate(read(on_)), waits)).updates = {{on_, kTrue}};
    add_action("late", read(on_)).after = pool_.make(Op::Add, deadline.time_term, pool_.constant(1));
    return {.steps = {{static_cast<int>(model_.actions.size()) - 1, read(on_)}}};
  }

 private:
  int add_slot(const char* name, core::Int most) {
    const core::Type type{.kind = core::Type::Kind::Int, .name = "int", .finite_scalar = true, .range = {0, most}};
    model_.types.push_back(std::make_shared<const core::Type>(type));
    model_.slots.push_back({name_ + "." + name, model_.types.back().get(), type.range, {}, true});
    for (core::State& state : model_.initial) state.push_back(0);
    return static_cast<int>(model_.slots.size()) - 1;
  }

  core::Action& add_action(const char* name, Expr guard) {
    const std::string id = name_ + "." + name;
    model_.actions.push_back({.actor = name_,
                              .name = name,
                              .id = id,
                              .declared = id,
                              .family = static_cast<int>(model_.actions.size()),
                              .fairness = core::Fairness::None,
                              .guard = guard,
                              .fires = guard,
                              .within = pool_.constant(kUnbounded)});
    return model_.actions.back();
  }

  Expr read(int slot) { return pool_.slot(slot, model_.slots[slot].range); }

  core::Model& model_;
  core::Pool& pool_;
  size_t watched_;
  std::string name_;
  int on_;
};

}  // namespace

std::optional<reach::Question> as_reachability(const core::Model& open, size_t property, bool with_limits) {
  using Kind = check::Purpose::Kind;
  const core::Property& asked = open.properties[property];
  if (asked.claim != Claim::Safety && asked.claim != Claim::Rate && asked.claim != Claim::Deadline) return {};
  reach::Question question{asked.name, open, {}};
  core::Model& model = question.model;
  const check::Agenda agenda = check::make_agenda(model, {&asked}, false);
  for (size_t i = 0; i < agenda.purposes.size(); ++i) {
    const Kind kind = agenda.purposes[i].kind;
    if (kind != Kind::Trigger && (kind != Kind::Limit || with_limits)) question.goals.push_back(agenda.goals[i]);
  }
  if (asked.claim == Claim::Safety) return question;

  // A monitor tells the members of its case from their twins.
  for (core::SymmetricType& type : model.symmetric) std::iota(type.twin.begin(), type.twin.end(), 0);
  for (const check::Agenda::Inquiry& inquiry : agenda.inquiries) {
    Monitor monitor(model, open.actions.size(), fmt::format("{}#{}", asked.name, &inquiry - agenda.inquiries.data()));
    question.goals.push_back(asked.claim == Claim::Rate ? monitor.crowded_window(*inquiry.instance)
                                                        : monitor.long_wait(*inquiry.instance));
  }
  return question;
}

}  // namespace kr::solve
