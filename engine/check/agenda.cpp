#include "check/agenda.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"

namespace kr::check {
namespace {

using core::Expr;
using core::kFalse;
using core::PropertyKind;
using Kind = Purpose::Kind;

bool can_be_checked(const core::Property& property) {
  return property.kind == PropertyKind::Invariant || property.kind == PropertyKind::Reachable;
}

Expr any_of(core::Pool& pool, const std::vector<core::Remark>& remarks) {
  Expr any = kFalse;
  for (const core::Remark& remark : remarks) any = pool.either(any, remark.when);
  return any;
}

class AgendaBuilder {
 public:
  explicit AgendaBuilder(core::Model& model) : model_(model), pool_(model.pool) {}

  void add_errors(const std::vector<const core::Property*>& properties) {
    Expr in_state = any_of(pool_, model_.errors);
    Expr across_step = kFalse;
    for (const core::Property* property : properties) {
      Expr& errors = property->of_steps ? across_step : in_state;
      errors = pool_.either(errors, any_of(pool_, property->errors));
    }
    add({Kind::StateError}, {in_state});
    add({Kind::StepError}, step_goal([&](const core::Action& action) {
          return pool_.either(any_of(pool_, action.errors), across(action, across_step));
        }));
  }

  void add_property(size_t index, const core::Property& property) {
    const bool invariant = property.kind == PropertyKind::Invariant;
    std::map<int, Expr> sought;
    for (const core::Property::Case& instance : property.cases) {
      Expr& any = sought[invariant ? instance.blame : 0];
      any = pool_.either(any, invariant ? pool_.negate(instance.condition) : instance.condition);
    }
    const auto goal = [&](Expr condition) {
      if (!property.of_steps) return core::Goal{condition};
      return step_goal([&](const core::Action& action) { return across(action, condition); });
    };
    for (const auto& [blame, condition] : sought)
      add({invariant ? Kind::Violation : Kind::Witness, index, blame}, goal(condition));
    if (property.trigger) add({Kind::Trigger, index}, goal(*property.trigger));
  }

  void add_limits() {
    std::vector<Span> sites;
    for (const core::Action& action : model_.actions) {
      for (const core::Remark& limit : action.limits) {
        if (std::ranges::none_of(sites, [&](const Span& site) { return same_site(site, limit.span); }))
          sites.push_back(limit.span);
      }
    }
    for (const Span& site : sites) {
      add({.kind = Kind::Limit, .site = site}, step_goal([&](const core::Action& action) {
            Expr cut = kFalse;
            for (const core::Remark& limit : action.limits)
              cut = pool_.either(cut, same_site(site, limit.span) ? limit.when : kFalse);
            return cut;
          }));
    }
  }

  Agenda agenda;

 private:
  void add(Purpose purpose, core::Goal goal) {
    agenda.purposes.push_back(std::move(purpose));
    agenda.goals.push_back(std::move(goal));
  }

  Expr across(const core::Action& action, Expr condition) {
    return pool_.both(action.fires, model_.across(action)(condition));
  }

  core::Goal step_goal(const std::function<Expr(const core::Action&)>& condition_for) {
    core::Goal goal;
    for (int index = 0; index < std::ssize(model_.actions); ++index) {
      const core::Action& action = model_.actions[index];
      const Expr when = action.guard == kFalse ? kFalse : pool_.both(action.guard, condition_for(action));
      if (when != kFalse) goal.steps.push_back({index, when});
    }
    return goal;
  }

  core::Model& model_;
  core::Pool& pool_;
};

}  // namespace

bool same_site(const Span& a, const Span& b) { return a.file == b.file && a.line == b.line && a.column == b.column; }

std::vector<const core::Property*> select_properties(const core::Model& model, const std::vector<std::string>& names) {
  std::vector<std::string> known;
  std::vector<std::string> checkable;
  std::vector<const core::Property*> selected;
  for (const core::Property& property : model.properties) {
    known.push_back(property.name);
    if (property.applies && can_be_checked(property)) checkable.push_back(property.name);
    if (names.empty() && property.applies && property.by_default) selected.push_back(&property);
  }
  for (const std::string& name : names) {
    const auto found = std::ranges::find(model.properties, name, &core::Property::name);
    if (found == model.properties.end()) {
      refuse("unknown-property", fmt::format("there is no property '{}'", name), {},
             suggest_or_list(name, known, "properties"));
    }
    if (!found->applies) {
      refuse("inapplicable-property", fmt::format("{} does not apply to this input", name), found->span, found->advice);
    }
    if (std::ranges::find(selected, &*found) == selected.end()) selected.push_back(&*found);
  }
  const std::string choices = checkable.empty() ? "" : "--property can select " + join(checkable);
  if (selected.empty()) {
    refuse("nothing-to-check", "there is no property to check", {},
           choices.empty() ? "declare an invariant, or a reachable state" : choices);
  }
  for (const core::Property* property : selected) {
    if (can_be_checked(*property)) continue;
    refuse("unsupported-property",
           fmt::format("{} is a {} property, which this release cannot check yet", property->name,
                       name_of(property->kind)),
           property->span, choices);
  }
  return selected;
}

Agenda make_agenda(core::Model& model, const std::vector<const core::Property*>& properties) {
  AgendaBuilder builder(model);
  builder.add_errors(properties);
  for (size_t index = 0; index < properties.size(); ++index) builder.add_property(index, *properties[index]);
  builder.add_limits();
  return std::move(builder.agenda);
}

}  // namespace kr::check
