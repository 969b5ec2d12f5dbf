#include "proof/prove/conclusion.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "check/decision.hpp"
#include "check/explored.hpp"

namespace kr::prove {
namespace {

using Names = std::set<std::string>;

class Conclusion {
 public:
  Conclusion(const Claims& claims, const Scope& scope, const Options& options, check::Result& result)
      : claims_(claims), scope_(scope), options_(options), result_(result) {}

  void draw() {
    for (const Claim& claim : claims_.invariants) {
      check::PropertyResult& property = result_.properties[claim.property];
      if (claims_.proves(claim.property) && may_stop_time()) {
        check::mark_time_stopped(property);
      } else if (claims_.proves(claim.property)) {
        state_proof(claim, property);
      } else if (!claim.refuted) {
        leave_undecided(claim, property);
      } else if (claim.wants_closed()) {
        property.note = "it is not known whether other objects violate it too";
      }
    }
    if (!claims_.proves_any()) return;
    add_to_certificate(claims_.no_error);
    for (const Claim& limit : claims_.limits) account_for(limit);
    for (const Claim& trigger : claims_.triggers) {
      if (!claims_.proves(trigger.property) || !trigger.stands() || may_stop_time()) continue;
      check::mark_vacuous(*scope_.closed.properties()[trigger.property], result_.properties[trigger.property]);
      add_to_certificate(trigger);
    }
  }

 private:
  [[nodiscard]] bool may_stop_time() const {
    return std::ranges::any_of(claims_.limits, [](const Claim& limit) { return limit.stops_time && !limit.stands(); });
  }

  void state_proof(const Claim& claim, check::PropertyResult& property) {
    Names lemmas(claim.proof.value().lemmas.begin(), claim.proof.value().lemmas.end());
    for (const std::string& lemma : claims_.no_error.proof.value().lemmas) lemmas.insert(lemma);
    lemmas.erase(property.name);
    property.verdict = check::Verdict::Holds;
    property.certified = true;
    property.proof = {claim.proof.value().method, scope_of(claim), {lemmas.begin(), lemmas.end()}};
    add_to_certificate(claim);
  }

  [[nodiscard]] std::string scope_of(const Claim& invariant) const {
    const Claim& no_error = claims_.no_error;
    Names open;
    Names fixed = no_error.general ? Names() : no_error.depends_on;
    (invariant.general && fixed.empty() ? open : fixed)
        .insert(invariant.depends_on.begin(), invariant.depends_on.end());

    std::vector<std::string> parts;
    if (!open.empty()) {
      parts.push_back(fmt::format("for any {}{}", join({open.begin(), open.end()}, " and "),
                                  scope_.restricted ? " that the model accepts" : ""));
    }
    if (!fixed.empty())
      parts.push_back(fmt::format("only for {}, as Z3 could not decide it for all values", present(fixed)));
    if (!scope_.stuck.empty()) {
      parts.push_back(
          fmt::format("only for {}, which cannot be left open", present({scope_.stuck.begin(), scope_.stuck.end()})));
    }
    return join(parts, ", but ");
  }

  [[nodiscard]] std::string present(const Names& names) const {
    std::vector<std::string> settings;
    for (const core::Parameter& parameter : scope_.closed.model().parameters) {
      if (names.contains(parameter.name)) settings.push_back(parameter.name + "=" + parameter.value);
    }
    return join(settings, " and ");
  }

  void leave_undecided(const Claim& claim, check::PropertyResult& property) const {
    property.obstacle = claim.proof ? claims_.no_error.obstacle : claim.obstacle;
    if (!result_.stopped.empty()) {
      property.note =
          claim.proof ? "no run breaks it, but the search for errors was cut short: " : "the proof was cut short: ";
      property.note += result_.stopped;
      return;
    }
    property.note = claim.proof ? "no run breaks it, but Z3 could not rule out an error in the model"
                                : "Z3 found neither a proof nor a counterexample";
    if (options_.time) property.note += " within --timeout";
    if (result_.stats.exhaustive) property.note += ", though it holds in every state that check explores";
  }

  void account_for(const Claim& limit) {
    add_to_certificate(limit);
    if (limit.refuted || (limit.stands() && !limit.wants_open())) return;
    std::string text = limit.obstacle ? limit.obstacle->outcome : limit.name;
    text += limit.stands() ? fmt::format(" (ruled out only for {})", present(limit.depends_on)) : " (not ruled out)";
    result_.limits_reached.push_back(std::move(text));
  }

  void add_to_certificate(const Claim& claim) const {
    if (options_.certificate != nullptr && claim.proof && !claim.refuted)
      options_.certificate->append(claim.proof->certificate);
  }

  const Claims& claims_;
  const Scope& scope_;
  const Options& options_;
  check::Result& result_;
};

}  // namespace

void conclude(const Claims& claims, const Scope& scope, const Options& options, check::Result& result) {
  Conclusion(claims, scope, options, result).draw();
}

}  // namespace kr::prove
