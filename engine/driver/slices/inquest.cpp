#include "driver/slices/inquest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "check/decision.hpp"
#include "check/explored.hpp"
#include "check/merge.hpp"
#include "driver/exact/exact.hpp"
#include "driver/slices/account.hpp"
#include "driver/slices/confirmer.hpp"
#include "driver/slices/docket.hpp"
#include "driver/slices/skews.hpp"
#include "driver/slices/survey.hpp"
#include "kube/objects/relations.hpp"

namespace kr::slices {
namespace {

using check::PropertyResult;
using check::Verdict;

constexpr std::uint64_t kStatesOfAHardSlice = 1'000'000;

// Whether anything happens in a family's slices, and how many properties that triggers.
using Liveliness = std::pair<bool, std::ptrdiff_t>;

class Inquest {
 public:
  Inquest(driver::Programs& programs, const kube::Subject& subject, Searcher& searcher, Brief& brief, Budget& budget)
      : subject_(subject),
        cluster_(*subject.cluster),
        searcher_(searcher),
        brief_(brief),
        budget_(budget),
        whole_(programs, subject, budget),
        outline_{.properties = whole_.world().properties(),
                 .parameters = whole_.world().parameters(),
                 .assumptions = whole_.world().assumptions()},
        names_(driver::selected_properties(outline_, subject, brief.method)),
        of_races_alone_(whole_.listed_in("about_the_race", names_)),
        docket_(whole_, subject),
        examiner_(whole_, searcher),
        confirmer_(whole_, subject, names_, budget) {
    brief.method.see_outline(outline_);
    confirmer_.on_kept = [this](const std::string& name, const trace::Timeline& run) { tell_of(name, run); };
    examiner_.counts_always = brief.counts_always;
    account_.workloads = docket_.workloads_in(waiting_).size();
    account_.nodes = cluster_.nodes.size();
  }

  // These workloads need more slots. Unless `may_ask` is false, the inquest stops there.
  kube::Members short_of_slots;

  [[nodiscard]] bool may_lack_nodes() const { return survey_.grows && confirmer_.was_cut_short(); }

  check::Result run(bool may_ask) {
    try {
      if (!names_.empty()) judge_all(may_ask);
    } catch (const Stopped& stopped) {
      total_.stopped = stopped.what();
    } catch (const std::bad_alloc&) {
      total_.stopped = "the system refused it more memory";
    }
    budget_.announce({});
    return answer_ ? std::move(*answer_) : conclude();
  }

 private:
  // A rate or a deadline is left for the result, which alone has what it allows.
  void tell_of(const std::string& name, const trace::Timeline& run) {
    const core::PropertyKind kind = declared(name).kind;
    if (kind == core::PropertyKind::Reachable || run.worst_case) return;
    brief_.method.see_violation(
        {.name = name, .kind = kind, .verdict = Verdict::Violated, .timelines = {run}, .basis = check::Basis::Run});
  }

  void judge_all(bool may_ask) {
    if (!subject_.may_be_sliced) {
      survey_.obstacle =
          "the cluster is too large to search whole, and with these options or models it cannot be sliced";
      return try_without_advice();
    }
    const auto is_judged = [&](size_t family) { return subject_.adds_the_hindered || docket_.is_chosen(family); };
    survey_ = survey(families_, is_judged, whole_, examiner_, budget_);
    if (subject_.adds_the_hindered) add_the_hindered();
    // Where no slice can show that anything holds, they still show where to look.
    if (!survey_.obstacle.empty() && has_second_opinion()) return;
    if (whole_.lists_any("about_skews", names_))
      survey_.rulings.push_back(rule_on_skews(families_, survey_, whole_, examiner_));
    judge_the_whole();
    while (!waiting_.empty() && !answer_) {
      for (Opinion& opinion : examine_next()) {
        finish_unless_a_run_fails(waiting_.front(), opinion);
        judge(waiting_.front(), std::move(opinion), may_ask);
        if (answer_ || !short_of_slots.empty()) return;
        docket_.strike_off_the_first();
      }
      if (!waiting_.empty()) budget_.check();
    }
    if (!answer_) survey_.obstacle.empty() ? judge_idle_properties() : try_without_advice();
  }

  void add_the_hindered() {
    for (size_t family = 0; family < families_.size(); ++family) {
      if (!survey_.obstacle.empty() || !survey_.prospects[family].around.are_calm()) docket_.choose(family);
    }
    account_.workloads = docket_.workloads_in(waiting_).size();
  }

  [[nodiscard]] bool leaves_out_idle_properties() const {
    return subject_.is_narrowed() &&
           (subject_.properties.empty() || (subject_.skips_inapplicable && subject_.effort != kube::Effort::Trial));
  }

  [[nodiscard]] std::vector<std::string> about_races() {
    std::vector<std::string> names = of_races_alone_;
    std::ranges::copy(whole_.listed_in("also_about_the_race", names_), std::back_inserter(names));
    return names;
  }

  // What the survey has ruled, and the removal of nodes that have no pod.
  void judge_the_whole() {
    Opinion idle;
    examiner_.examine_races(families_.front(), survey_.idle_races, {about_races(), true}, idle);
    for (steer::Aim& aim : idle.aims) aim.focus.clear();
    confirmer_.pursue(idle, {});
    for (PropertyResult& property : idle.result.properties) {
      if (property.verdict == Verdict::Violated)
        property.note = "it can fail if the pods do their worst, but no such run was found";
      if (property.verdict != Verdict::Holds) property.verdict = Verdict::Inconclusive;
    }
    check::merge_into(
        total_, {.properties = idle.result.properties, .stopped = budget_.exhausted() ? idle.result.stopped : ""});
    for (const Survey::Ruling& ruling : survey_.rulings) {
      for (const std::string& name : whole_.listed_in(ruling.list, names_)) {
        if (!answer_) check::merge_into(total_, {.properties = {follow(ruling, declared(name))}});
      }
    }
  }

  PropertyResult follow(const Survey::Ruling& ruling, const core::Property& property) {
    std::vector<size_t> families = ruling.families;
    std::erase_if(families, [&](size_t family) { return !docket_.is_chosen(family); });
    PropertyResult result{property.name, property.kind, Verdict::Holds};
    if (ruling.doubt.empty() || (families.empty() && !ruling.families.empty())) {
      if (property.kind == core::PropertyKind::Reachable) check::mark_unreached(false, result);
      if (ruling.is_vacuous) check::mark_vacuous(property, result);
      return result;
    }
    if (has_second_opinion()) return result;
    for (steer::Aim aim : ruling.aims) {
      aim.property = property.name;
      confirmer_.confirm(aim);
    }
    confirmer_.confirm({property.name});
    return {.name = property.name,
            .kind = property.kind,
            .note = ruling.doubt + ", but no such run was found",
            .undecided = docket_.workloads_in(families)};
  }

  [[nodiscard]] const core::Property& declared(const std::string& name) const {
    return *std::ranges::find(outline_.properties, name, &core::Property::name);
  }

  [[nodiscard]] bool is_enlarged(size_t family) const {
    return cluster_.workloads[families_[family].front()].spare_slots > 0;
  }

  // Pods that have once needed more slots may well pile up without end, and workloads that share a budget multiply
  // each other's states.
  [[nodiscard]] std::optional<std::uint64_t> allowance_for(size_t family) const {
    const bool is_hard = is_enlarged(family) || docket_.workloads_in({family}).size() > 1;
    return is_hard ? std::optional(kStatesOfAHardSlice) : std::nullopt;
  }

  Opinion examine(size_t family, std::optional<std::uint64_t> states, size_t left) {
    const Survey::Prospect& prospect = survey_.prospects[family];
    Opinion opinion = examiner_.examine(families_[family], prospect.around, {names_, true, states, left});
    examiner_.examine_races(families_[family], prospect.races, {about_races(), true, {}, left}, opinion);
    return opinion;
  }

  // A few plain runs cost little beside the rest of such a search, and one that fails is the verdict.
  void finish_unless_a_run_fails(size_t family, Opinion& opinion) {
    const bool was_given_up = !opinion.result.stopped.empty();
    if (budget_.exhausted() || !(was_given_up || opinion.is_too_large)) return;
    bool fails = false;
    for (const PropertyResult& property : opinion.result.properties) {
      if (property.verdict == Verdict::Inconclusive) confirmer_.confirm({property.name});
      fails = fails || confirmer_.has(property.name, {});
    }
    if (was_given_up && !fails && !is_enlarged(family) && subject_.effort != kube::Effort::Brief)
      opinion = examine(family, {}, waiting_.size());
  }

  // If the budget runs out, those that are done are still returned.
  std::vector<Opinion> examine_next() {
    std::vector<std::optional<Opinion>> opinions(docket_.next_batch());
    size_t done = account_.judged;
    try {
      searcher_.side_by_side(opinions.size(), [&](size_t task) {
        const size_t family = waiting_[task];
        budget_.announce(fmt::format("{} of {} done, on {}", done, counted(account_.workloads, "workload"),
                                     counted(account_.nodes, "node")));
        opinions[task] = examine(family, allowance_for(family), waiting_.size() - task);
        done += docket_.workloads_in({family}).size();
      });
    } catch (const Stopped&) {
      if (!budget_.exhausted()) throw;
    }
    std::vector<Opinion> finished;
    for (size_t task = 0; task < opinions.size() && opinions[task]; ++task)
      finished.push_back(std::move(opinions[task].value()));
    return finished;
  }

  // These apply to the whole for what the survey has ruled out, such as preemption. Any slice says what is left of
  // them.
  void judge_idle_properties() {
    std::vector<std::string> idle = names_;
    std::erase_if(idle, [&](const std::string& name) {
      return std::ranges::count(total_.properties, name, &PropertyResult::name) > 0;
    });
    if (idle.empty() || leaves_out_idle_properties()) return;
    const Opinion opinion =
        examiner_.examine(families_[liveliest_.second], {.turnover = survey_.prospects.front().around.turnover},
                          {.properties = idle, .is_for_the_user = true, .takes_all = true});
    for (PropertyResult property : opinion.result.properties) {
      if (property.verdict != Verdict::Holds) property.verdict = Verdict::Inconclusive;
      total_.properties.push_back(std::move(property));
    }
  }

  void try_without_advice() {
    for (const std::string& name : names_) {
      for (steer::Aim aim : survey_.aims) {
        aim.property = name;
        confirmer_.confirm(aim);
      }
      confirmer_.confirm({name});
    }
  }

  bool has_second_opinion() {
    std::optional<check::Result> exact =
        brief_.second_opinion ? std::exchange(brief_.second_opinion, {})() : std::nullopt;
    if (!exact) return false;
    if (exact->stopped.empty()) return (answer_ = std::move(exact)).has_value();
    confirmer_.adopt(*exact);
    return false;
  }

  // Counting forgets which pods share a node, and how often a fault can strike.
  void look_again(size_t family, const std::vector<std::string>& open, Opinion& opinion) {
    const Survey::Prospect& prospect = survey_.prospects[family];
    Opinion named = examiner_.look_again(families_[family], prospect.around, open, true);
    examiner_.examine_races(families_[family], prospect.races, {whole_.listed_in("also_about_the_race", open), true},
                            named);
    if (named.lacks_slots) driver::leave_for_want_of_slots(named.result);
    confirmer_.pursue(named, {});
    for (PropertyResult& property : named.result.properties) {
      if (property.verdict != Verdict::Holds) continue;
      *std::ranges::find(opinion.result.properties, property.name, &PropertyResult::name) = std::move(property);
    }
  }

  void judge(size_t family, Opinion opinion, bool may_ask) {
    const Survey::Prospect& prospect = survey_.prospects[family];
    std::vector<std::string> open =
        budget_.exhausted() ? std::vector<std::string>() : confirmer_.pursue(opinion, prospect.aims);
    const auto is_plain = [](const PropertyResult& each) { return each.verdict == Verdict::Holds && !each.worst_case; };
    if (!std::ranges::all_of(opinion.result.properties, is_plain) && !budget_.exhausted() && has_second_opinion())
      return;
    if (opinion.lacks_slots && may_ask && opinion.aims.empty() && opinion.result.stopped.empty()) {
      short_of_slots = families_[family];
      return;
    }
    if (opinion.lacks_slots) driver::leave_for_want_of_slots(opinion.result);
    // Named pods would starve just the same, and the verdict is no longer at stake.
    if (prospect.around.shortage == Shortage::Lasting)
      std::erase_if(open, [&](const std::string& name) { return confirmer_.has(name, {}); });
    if (!open.empty() && opinion.is_coarse && survey_.obstacle.empty() && !budget_.exhausted())
      look_again(family, open, opinion);
    if (!budget_.exhausted()) opinion.result.stopped.clear();
    record(family, std::move(opinion));
  }

  void record(size_t family, Opinion opinion) {
    for (PropertyResult& property : opinion.result.properties) {
      if (property.verdict == Verdict::Holds) continue;
      if (!confirmer_.bears_out(property, opinion)) property.undecided = docket_.workloads_in({family});
      if (property.verdict == Verdict::Violated) {
        property.note = survey_.prospects[family].around.shortage == Shortage::Lasting
                            ? "the other pods might leave it no node, but no run was found in which they do"
                            : "it can fail if the rest of the cluster does its worst, but no such run was found";
      }
      property.verdict = Verdict::Inconclusive;
      property.worst_case.reset();
    }
    const Liveliness liveliness{opinion.result.stats.transitions > 0,
                                std::ranges::count(opinion.result.properties, false, &PropertyResult::vacuous)};
    if (liveliness > liveliest_.first) liveliest_ = {liveliness, family};
    account_.add(docket_.workloads_in({family}), opinion.is_counted, survey_.prospects[family].around.shortage);
    opinion.result.stats = {.exhaustive = true, .parts = 0};
    opinion.result.assumptions.clear();
    check::merge_into(total_, opinion.result);
  }

  PropertyResult verdict_on(const core::Property& declared) {
    const bool is_blocked = !survey_.obstacle.empty() &&
                            !(survey_.has_every_race && std::ranges::count(of_races_alone_, declared.name) > 0);
    const auto found = std::ranges::find(total_.properties, declared.name, &PropertyResult::name);
    PropertyResult property{.note = "the check was cut short: " + total_.stopped};
    if (found != total_.properties.end()) property = std::move(*found);
    property.name = declared.name;
    property.kind = declared.kind;
    property.basis = check::Basis::Slices;
    if (is_blocked || !waiting_.empty()) {
      if (is_blocked) property.undecided.clear();
      std::ranges::copy(docket_.workloads_in(is_blocked ? docket_.all_chosen() : waiting_),
                        std::back_inserter(property.undecided));
      property = {.name = property.name,
                  .kind = property.kind,
                  .note = total_.stopped.empty() ? survey_.obstacle : "the check was cut short: " + total_.stopped,
                  .allowed = property.allowed,
                  .window = property.window,
                  .basis = property.basis,
                  .undecided = std::move(property.undecided)};
    }
    confirmer_.attach_runs(property);
    std::erase_if(property.undecided, [&](const Origin& workload) { return confirmer_.has(property.name, workload); });
    return property;
  }

  check::Result conclude() {
    check::Result result = searcher_.summary();
    for (const std::string& name : names_) {
      const bool is_idle = std::ranges::count(total_.properties, name, &PropertyResult::name) == 0;
      if (is_idle && leaves_out_idle_properties() && waiting_.empty() && total_.stopped.empty() &&
          survey_.obstacle.empty())
        continue;
      result.properties.push_back(verdict_on(declared(name)));
    }
    for (const std::string& assumption : outline_.assumptions) {
      if (std::ranges::count(result.assumptions, assumption) == 0) result.assumptions.push_back(assumption);
    }
    result.stopped = total_.stopped;
    result.limits_reached = total_.limits_reached;
    result.stats.exhaustive = result.stopped.empty();
    if (!result.stopped.empty()) result.never_fired.clear();
    account_.questions = survey_.questions;
    account_.on_removals = survey_.account;
    account_.has_obstacle = !survey_.obstacle.empty();
    result.account = account_.tell();
    return result;
  }

  const kube::Subject& subject_;
  const kube::Cluster& cluster_;
  Searcher& searcher_;
  Brief& brief_;
  Budget& budget_;
  Whole whole_;
  core::Model outline_;
  std::vector<std::string> names_;
  std::vector<std::string> of_races_alone_;
  Docket docket_;
  const std::vector<kube::Members>& families_ = docket_.families();
  const std::vector<size_t>& waiting_ = docket_.waiting();
  Examiner examiner_;
  Confirmer confirmer_;
  std::pair<Liveliness, size_t> liveliest_{{false, -1}, 0};  // With the first family to reach it.
  Survey survey_;
  Account account_;
  check::Result total_;
  std::optional<check::Result> answer_;  // From a search of the whole.
};

}  // namespace

check::Result decide_by_slices(driver::Programs& programs, const kube::Subject& subject, const check::Options& options,
                               Brief brief, Budget& budget) {
  Searcher searcher(programs, subject, brief.method, options, brief.precedents, budget);
  std::map<kube::Members, int> enlargements;  // Those of the nodes are under no family.
  kube::Subject current = subject;
  for (bool may_ask = true;;) {
    Inquest inquest(programs, current, searcher, brief, budget);
    check::Result result = inquest.run(may_ask);
    std::optional<kube::Subject> larger;
    if (inquest.short_of_slots.empty()) {
      const bool is_open = result.verdict() == Verdict::Inconclusive && result.stopped.empty();
      if (is_open && inquest.may_lack_nodes() && enlargements[{}]++ < driver::kMostEnlargements)
        larger = with_more_nodes(current);
      if (!larger) return result;
    } else {
      larger = with_more_slots(current, inquest.short_of_slots);
      may_ask = larger && ++enlargements[inquest.short_of_slots] < driver::kMostEnlargements;
    }
    if (larger) current = std::move(*larger);
  }
}

}  // namespace kr::slices
