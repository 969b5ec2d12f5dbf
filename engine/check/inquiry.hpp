// Verdicts on liveness, deadlines and rates, once the search for states has found no error.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "check/agenda.hpp"
#include "check/refiner.hpp"
#include "check/rests.hpp"
#include "check/result.hpp"
#include "search/temporal/screen.hpp"
#include "search/temporal/state_graph.hpp"
#include "search/temporal/worst_case.hpp"

namespace kr::check {

class Inquiries {
 public:
  // Before any kernel is made, since it adds probes to the problem. `observed` has the agenda's goals with no purpose.
  Inquiries(const core::Model& model, search::Problem& problem, smt::Solver& solver,
            const std::vector<const core::Property*>& properties, const Agenda& agenda,
            std::span<const core::Goal> observed, const Options& options);

  // For each level of the first search.
  void look_at_level(search::Space& searching, Refiner& refiner);
  // Adds the violations that it has found at rest since the last call. They stand if the rest is cut short.
  void tell_of_rests(size_t property, PropertyResult& result);
  // Once that search is whole.
  void begin(search::Space& searched, search::Backends& backends);

  // Sets all of the result that does not come from the first search. `limited`: that reached a scope limit.
  void settle(size_t property, Refiner& refiner, bool limited, PropertyResult& result);

 private:
  using Case = core::Property::Case;

  struct Finding {
    const Case* instance;
    std::optional<core::Run> run{};
    std::optional<core::Int> worst_case{};
    bool violates = false;
    bool left_open = false;  // By a scope limit, if one was reached.
  };

  temporal::StateGraph& add_graph(size_t most);
  temporal::StateGraph& labelled(const temporal::Question& question);
  temporal::Screen::Finding screen_case(size_t inquiry, bool limited);
  bool needs_real_names(size_t summary, bool limited);
  [[nodiscard]] Finding finding_at_rest(size_t summary) const;
  // These two add to the findings for the property's blamed objects: where symmetry is enough, and where the first
  // states of a large graph already have a loop.
  void screen(size_t property, bool limited, std::map<int, Finding>& decided);
  void glimpse(size_t property, Refiner& refiner, std::map<int, Finding>& decided);
  std::vector<Finding> findings_on(size_t property, Refiner& refiner, bool limited);
  // Whether the nearest state of rest that meets what a case assumes is a real one.
  bool comes_to_rest(size_t inquiry);
  // Whether some behaviour meets what one of its cases assumes.
  bool has_behaviours(size_t property, Refiner& refiner);
  Finding liveness(const Case& instance, const temporal::Question& question, Refiner& refiner, bool limited);
  Finding deadline(const Case& instance, const temporal::Question& question, Refiner& refiner);
  Finding rate(const Case& instance, Refiner& refiner);
  trace::Timeline tell(const core::Property& property, const Finding& finding);

  const core::Model& model_;
  search::Problem& problem_;
  smt::Solver& solver_;
  const std::vector<const core::Property*>& properties_;
  const Agenda& agenda_;
  const Options& options_;
  temporal::Enablings enablings_;
  std::vector<temporal::Question> questions_;
  std::optional<Rests> rests_;  // None unless some members are interchangeable.
  std::set<size_t> told_rests_;
  search::Space* searched_ = nullptr;
  search::Backends* backends_ = nullptr;
  std::optional<temporal::Screen> screen_;
  std::deque<temporal::StateGraph> graphs_;  // With real names. Each is larger than the last, until one is whole.
};

}  // namespace kr::check
