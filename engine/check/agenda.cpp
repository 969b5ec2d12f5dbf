#include "check/agenda.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.hpp"

namespace kr::check {
namespace {

using core::Expr;
using core::kFalse;
using core::PropertyKind;
using Kind = Purpose::Kind;

// Whether each member that is new in the list is the first of its twins that is.
bool first_of_its_kind(const core::Model& model, const core::Coordinates& members) {
  std::set<std::pair<int, int>> seen;
  for (const auto& [type, member, stride] : members) {
    const std::vector<int>& twin = model.symmetric[type].twin;
    for (int earlier = 0; earlier < member; ++earlier) {
      if (twin[earlier] == twin[member] && !seen.contains({type, earlier})) return false;
    }
    seen.emplace(type, member);
  }
  return true;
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
      if (property.claim != core::Claim::Safety) break;
      Expr& any = sought[invariant ? instance.blame : 0];
      any = pool_.either(any, invariant ? pool_.negate(instance.condition) : instance.condition);
    }
    const auto goal = [&](Expr condition) {
      if (!property.of_steps) return core::Goal{condition};
      return step_goal([&](const core::Action& action) { return across(action, condition); });
    };
    for (const auto& [blame, condition] : sought)
      add({invariant ? Kind::Violation : Kind::Witness, index, blame}, goal(condition));
    if (property.trigger) {
      add({Kind::Trigger, index}, goal(*property.trigger));
    } else if (property.claim == core::Claim::Rate) {
      add({Kind::Trigger, index}, step_goal([&](const core::Action& action) {
            Expr any = kFalse;
            for (const core::Property::Case& instance : property.cases)
              any = pool_.either(any, counts(instance, action));
            return any;
          }));
    }
  }

  void add_firings() {
    std::map<int, core::Goal> by_family;
    for (int index = 0; index < std::ssize(model_.actions); ++index) {
      const core::Action& action = model_.actions[index];
      if (action.fires != kFalse) by_family[action.family].steps.push_back({index, action.fires});
    }
    for (auto& [family, goal] : by_family) add({.kind = Kind::Firing, .family = family}, std::move(goal));
  }

  void add_inquiries(size_t index, const core::Property& property) {
    for (const core::Property::Case& instance : property.cases) {
      if (property.claim == core::Claim::Safety || !first_of_its_kind(model_, instance.members)) continue;
      const core::Goal marked = step_goal([&](const core::Action& action) {
        if (property.claim == core::Claim::Rate) return counts(instance, action);
        return property.of_steps ? across(action, pool_.negate(instance.condition)) : kFalse;
      });
      agenda.inquiries.push_back({index, &instance});
      agenda.goals.insert(
          agenda.goals.end(),
          {{property.of_steps ? core::kTrue : instance.condition}, {instance.premise}, {instance.assuming}, marked});
    }
  }

  void add_summaries(size_t index, const core::Property& property) {
    using core::Claim;
    if (property.claim == Claim::Safety || property.claim == Claim::Deadline || property.claim == Claim::Rate) return;
    std::map<int, Expr> violated_at_rest;  // By blame.
    for (const core::Property::Case& instance : property.cases) {
      Expr& any = violated_at_rest[instance.blame];
      if (property.of_steps || property.claim == Claim::Eventually) continue;
      any = pool_.either(any,
                         pool_.both(pool_.both(instance.premise, pool_.negate(instance.condition)), instance.assuming));
    }
    for (const auto& [blame, violated] : violated_at_rest) {
      agenda.summaries.push_back({index, blame});
      agenda.goals.push_back({violated});
    }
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

  Expr counts(const core::Property::Case& rate, const core::Action& action) {
    const bool named = !rate.actions || std::ranges::binary_search(*rate.actions, &action - model_.actions.data());
    return named ? across(action, rate.condition) : kFalse;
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

std::vector<const core::Property*> select_properties(const core::Model& model, const std::vector<std::string>& names) {
  std::vector<std::string> known;
  std::vector<std::string> checkable;
  std::vector<const core::Property*> selected;
  for (const core::Property& property : model.properties) {
    known.push_back(property.name);
    if (property.applies) checkable.push_back(property.name);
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
  return selected;
}

Agenda make_agenda(core::Model& model, const std::vector<const core::Property*>& properties, bool coverage) {
  AgendaBuilder builder(model);
  builder.add_errors(properties);
  for (size_t index = 0; index < properties.size(); ++index) builder.add_property(index, *properties[index]);
  builder.add_limits();
  if (coverage) builder.add_firings();
  for (size_t index = 0; index < properties.size(); ++index) builder.add_inquiries(index, *properties[index]);
  for (size_t index = 0; index < properties.size(); ++index) builder.add_summaries(index, *properties[index]);
  return std::move(builder.agenda);
}

}  // namespace kr::check
