#include "driver/census.hpp"

#include <set>

#include "check/check.hpp"
#include "kube/tables/excerpt.hpp"

namespace kr::driver {
namespace {

// The property's cases that could fail, and that blame none of the offenders.
std::vector<core::Property::Case> unblamed_cases(const core::Model& model, const check::PropertyResult& found) {
  const core::Property& property = *std::ranges::find(model.properties, found.name, &core::Property::name);
  std::vector<core::Property::Case> cases = property.cases;
  std::erase_if(cases, [&](const core::Property::Case& instance) {
    const auto object = instance.blame == 0 ? std::nullopt : std::optional(model.origins[instance.blame]);
    const auto names_it = [&](const trace::Timeline& each) {
      return gate::is_same_object(gate::blamed_in(each), object);
    };
    return (instance.condition == core::kTrue && property.claim != core::Claim::Rate) ||
           std::ranges::any_of(found.timelines, names_it);
  });
  return cases;
}

}  // namespace

bool Census::takes(const core::Property& property) { return prover_ == nullptr || prover_->takes(property); }

check::Result Census::decide(const Piece& piece, const check::Options& options, Budget& budget) {
  const core::Model& model = piece.model;
  check::Result result =
      prover_ != nullptr ? prover_->decide(piece, options, budget) : check::check(model, options, budget);
  if (!piece.slice_of.empty()) return result;
  see_outline(model);
  gaps_.clear();
  for (const check::PropertyResult& property : result.properties) {
    std::string gap = gap_in(property, !result.limits_reached.empty(), model, options, budget);
    if (!gap.empty()) gaps_.emplace(property.name, std::move(gap));
  }
  note_steps(result, model);
  return result;
}

gate::Gaps Census::gaps(const check::Result& result) const {
  gate::Gaps gaps;
  for (const check::PropertyResult& property : result.properties) {
    if (!property.undecided.empty()) {
      gaps.emplace(property.name, "it is undecided for " + kube::describe(property.undecided));
    } else if (property.basis == check::Basis::Exact && gaps_.contains(property.name)) {
      gaps.insert(*gaps_.find(property.name));
    } else if (property.verdict == check::Verdict::Inconclusive) {
      gaps.emplace(property.name, property.note);
    }
  }
  return gaps;
}

// A search that ends names every offender of an invariant. Past a scope limit, liveness or a rate may be open for an
// object without being violated by it. A proof is not taken up again for the objects that a counterexample spares.
std::string Census::gap_in(const check::PropertyResult& found, bool limited, const core::Model& model,
                           check::Options options, Budget& budget) const {
  if (found.verdict == check::Verdict::Inconclusive) return found.note.empty() ? "it is inconclusive" : found.note;
  if (found.verdict == check::Verdict::Holds || found.timelines.empty()) return {};
  if (prover_ == nullptr && (!limited || found.kind == core::PropertyKind::Invariant)) return {};
  std::vector<core::Property::Case> rest = unblamed_cases(model, found);
  if (rest.empty()) return {};
  if (prover_ != nullptr) return "it is not proved for the objects that can interact with an offender";
  if (!thorough_) return "a scope limit may leave it open for other objects";

  core::Model others = model;
  std::ranges::find(others.properties, found.name, &core::Property::name)->cases = std::move(rest);
  options.properties = {found.name};
  options.coverage = false;
  const check::Result again = check::check(others, options, budget);
  if (!again.error && again.properties.at(0).verdict == check::Verdict::Holds) return {};
  const std::string note = again.error ? "" : again.properties.at(0).note;
  return note.empty() ? "it could not be decided for the other objects" : note;
}

void Census::note_steps(const check::Result& result, const core::Model& model) {
  std::set<std::string_view> taken;
  for (const check::PropertyResult& property : result.properties) {
    for (const trace::Timeline& timeline : property.timelines) {
      for (const trace::Step& step : timeline.steps) taken.insert(step.id);
    }
  }
  for (const core::Action& action : model.actions) {
    if (action.span.file && taken.contains(action.id))
      steps_.emplace(action.id, Site{action.span.file->name, action.span.line, action.in_library});
  }
}

void Census::see_outline(const core::Model& outline) {
  for (const core::Parameter& parameter : outline.parameters) parameters_[parameter.name] = parameter.value;
}

}  // namespace kr::driver
