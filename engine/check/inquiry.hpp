// Verdicts on liveness, deadlines and rates, once the search for states has found no error.
#pragma once

#include "check/agenda.hpp"
#include "check/refiner.hpp"
#include "check/result.hpp"
#include "temporal/state_graph.hpp"
#include "temporal/worst_case.hpp"

namespace kr::check {

class Inquiries {
 public:
  // Before any kernel is made, since it adds probes to the problem. `observed` has four goals for each inquiry.
  Inquiries(const core::Model& model, search::Problem& problem, smt::Solver& solver,
            const std::vector<const core::Property*>& properties, const std::vector<Agenda::Inquiry>& inquiries,
            std::span<const core::Goal> observed);

  void explore(search::Space& searched, search::Backends& backends, bool symmetry);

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

  Finding liveness(const Case& instance, const temporal::Question& question, Refiner& refiner, bool limited);
  Finding deadline(const Case& instance, const temporal::Question& question, Refiner& refiner);
  Finding rate(const Case& instance, Refiner& refiner);
  trace::Timeline tell(const core::Property& property, const Finding& finding);

  const core::Model& model_;
  const search::Problem& problem_;
  smt::Solver& solver_;
  const std::vector<const core::Property*>& properties_;
  const std::vector<Agenda::Inquiry>& inquiries_;
  temporal::Enablings enablings_;
  std::vector<temporal::Question> questions_;
  std::optional<temporal::StateGraph> states_;
};

}  // namespace kr::check
