#include "cli/waiving.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "driver/gate/baseline.hpp"
#include "driver/gate/questions.hpp"
#include "kube/scenario/roster.hpp"

namespace kr::cli {
namespace {

std::string property_in(const Setting& written, const std::vector<std::string>& properties) {
  std::string name = written.text.substr(0, written.text.find(':'));
  if ((std::ranges::count(properties, name) > 0 || name == gate::kUpdateIsAccepted) && !written.text.ends_with(':'))
    return name;
  if (name.empty() || name.find_first_of("/= ") != std::string::npos || written.text.ends_with(':')) {
    refuse("bad-value", fmt::format("the waiver '{}' is not PROPERTY or PROPERTY:KIND/NAME", written.text),
           written.span, "write it as in pods_get_scheduled:Deployment/web");
  }
  refuse("unknown-property", fmt::format("there is no property '{}' to waive", name), written.span,
         suggest_or_list(name, properties, "properties"));
}

// To remove an object is one way to end its finding, so a waiver that has outlived it is no error.
void find_waived_object(gate::Waiver& waiver, const kube::Roster& roster) {
  try {
    waiver.object = roster.find({waiver.written.text.substr(waiver.property.size() + 1), waiver.written.span});
  } catch (const InputError& error) {
    const Diagnostic& diagnostic = error.diagnostic();
    if (diagnostic.code != "unknown-object") {
      refuse(diagnostic.code, fmt::format("in the waiver of {}, {}", waiver.property, diagnostic.message),
             diagnostic.span, diagnostic.hint.empty() ? "without ':' it waives the whole property" : diagnostic.hint);
    }
    waiver.why = diagnostic.message + (diagnostic.hint.empty() ? "" : "; " + diagnostic.hint);
  }
}

gate::Day today() { return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()); }

std::vector<gate::Waiver> baseline_of(const Arguments& arguments) {
  if (arguments.baseline) return gate::read_baseline(*arguments.baseline, today());
  std::error_code ignored;
  const bool is_there = arguments.new_baseline && std::filesystem::is_regular_file(*arguments.new_baseline, ignored);
  return is_there ? gate::read_baseline(*arguments.new_baseline, today()) : std::vector<gate::Waiver>();
}

}  // namespace

void require_known(const std::vector<std::string>& names, const std::vector<std::string>& properties) {
  for (const std::string& name : names) {
    if (std::ranges::count(properties, name) > 0) continue;
    refuse("unknown-property", fmt::format("there is no property '{}'", name), {},
           suggest_or_list(name, properties, "properties"));
  }
}

std::vector<std::string> property_names(const syntax::Program& program) {
  std::set<std::string> names;
  for (const syntax::File& file : program.files) {
    for (const syntax::Declaration& declaration : file.declarations) {
      if (declaration.kind >= syntax::Declaration::Kind::Invariant) names.insert(declaration.name.text);
    }
  }
  return {names.begin(), names.end()};
}

std::vector<gate::Waiver> read_waivers(const kube::Subject& subject, const Arguments& arguments,
                                       const std::vector<std::string>& properties) {
  std::vector<Setting> all = subject.waivers;
  for (const std::string& text : arguments.waivers) all.push_back({text});
  std::vector<gate::Waiver> waivers;
  for (const Setting& written : all) {
    if (std::ranges::any_of(waivers, [&](const gate::Waiver& each) { return each.written.text == written.text; }))
      continue;
    gate::Waiver& waiver = waivers.emplace_back(gate::Waiver{written, property_in(written, properties)});
    waiver.whole = waiver.property == written.text;
  }
  for (gate::Waiver& entry : baseline_of(arguments)) {
    std::ignore = property_in(entry.written, properties);
    waivers.push_back(std::move(entry));
  }
  std::optional<kube::Roster> roster;
  for (gate::Waiver& waiver : waivers) {
    if (!waiver.whole) find_waived_object(waiver, roster ? *roster : roster.emplace(subject));
  }
  return waivers;
}

void apply_waivers(report::CheckReport& report, std::vector<gate::Waiver> waivers, const Arguments& arguments,
                   const gate::Gaps& gaps) {
  if (waivers.empty()) return;
  const bool leaves_properties = !arguments.request.properties.empty() || arguments.command == Command::Prove;
  gate::match(waivers, report.result, gaps, {leaves_properties, !arguments.request.workloads.empty()});
  report.verdict = strictly(gate::verdict_despite(waivers, report.result, gaps), report.result, arguments);
  report.gaps = gate::gaps_that_matter(gaps, report.result, waivers);
  report.waivers = std::move(waivers);
}

void settle_waivers(report::CheckReport& report, std::vector<gate::Waiver> waivers, const Arguments& arguments,
                    const gate::Gaps& gaps, Outlet& outlet) {
  if (arguments.new_baseline)
    std::ranges::move(entries_for(report.result, waivers, today()), std::back_inserter(waivers));
  apply_waivers(report, std::move(waivers), arguments, gaps);
  if (arguments.new_baseline) {
    outlet.send({.files = {{*arguments.new_baseline, baseline_text(report.waivers)}}});
    std::erase_if(report.waivers, [](const gate::Waiver& waiver) {
      return !waiver.expires.empty() && waiver.status == gate::Waiver::Status::Stale;
    });
  }
  warn_of_lapsed(report.waivers, report.result.warnings);
}

void warn_of_lapsed(const std::vector<gate::Waiver>& waivers, std::vector<std::string>& warnings) {
  for (const gate::Waiver& waiver : waivers) {
    if (waiver.status == gate::Waiver::Status::Stale || waiver.status == gate::Waiver::Status::Expired)
      warn(warnings.emplace_back(describe(waiver)));
  }
}

std::optional<report::CheckReport> decide_with_waivers(Supervisor& supervisor, const LastWords& words,
                                                       const kube::Subject& subject, const Arguments& arguments,
                                                       driver::Checker& checker, driver::Method* prover) {
  std::vector<gate::Waiver> waivers = read_waivers(subject, arguments, property_names(checker.program_of(subject)));
  supervisor.if_cut_short([words, waivers, arguments](report::CheckReport so_far) {
    apply_waivers(so_far, waivers, arguments, {});
    return words(std::move(so_far));
  });
  Clerk census = prover != nullptr ? Clerk(supervisor.minutes, *prover)
                                   : Clerk(supervisor.minutes, !waivers.empty() || arguments.new_baseline);
  std::optional<report::CheckReport> report = supervisor.supervise(
      subject, arguments, checker, [&](Budget& budget) { return checker.decide(subject, census, budget); });
  if (!report) return {};
  report->sites.steps = census.steps();
  settle_waivers(*report, std::move(waivers), arguments, census.gaps(report->result), supervisor.outlet);
  return report;
}

}  // namespace kr::cli
