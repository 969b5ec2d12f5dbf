// A proof, or the step that stands in its way, as text.
#include "report/page.hpp"

namespace kr::report {
namespace {

void add_values(Page& page, const std::vector<trace::Change>& values) {
  for (const auto& [variable, value] : values) page.line("        {} = {}", variable, value);
}

}  // namespace

void add_proof(Page& page, const check::PropertyResult& property, bool limited) {
  const check::Proof& proof = property.proof.value();
  page.line("PROVED {}   by {}{}{}", property.name, proof.method, limited ? ", within the scope limits" : "",
            proof.scope.empty() ? "" : ", " + proof.scope);
  if (property.vacuous) page.line("      vacuous, since {}", property.note);
  if (!proof.lemmas.empty()) page.line("      with the help of {}, proved along with it", join(proof.lemmas));
  if (proof.invariant.empty()) return;
  page.line("      // What makes it inductive. These lines can be pasted into the model.");
  for (const std::string& line : proof.invariant) page.line("      {}", line);
  page.line("");
}

void add_obstacle(Page& page, const trace::Timeline& obstacle) {
  page.line("   Induction fails on this step, which perhaps no run takes.");
  if (!obstacle.start.empty()) page.line("      From a state in which");
  add_values(page, obstacle.start);
  for (const trace::Step& step : obstacle.steps) {
    page.line("      {}  {}", step.actor, step.text);
    // A step with no sentence of its own is told by its changes.
    std::vector<trace::Change> untold = step.changes;
    std::erase_if(untold, [&](const trace::Change& change) {
      return step.text.find(fmt::format(" {} = {}", change.variable, change.value)) != std::string::npos;
    });
    if (!untold.empty()) page.line("      which makes");
    add_values(page, untold);
  }
  page.line("      {}", obstacle.outcome);
  page.line("   If none does, say why in a lemma, in the model or in a second file. It is used once it is proved:");
  page.line("      optional invariant my_lemma {{ CONDITION }}");
  page.line("");
}

}  // namespace kr::report
