#include "cli/commands.hpp"

#include "cli/check.hpp"
#include "cli/conform.hpp"
#include "cli/diff.hpp"
#include "cli/explore.hpp"
#include "cli/lsp.hpp"
#include "cli/prove.hpp"
#include "cli/publisher.hpp"
#include "cli/render.hpp"
#include "cli/replay.hpp"
#include "cli/review.hpp"
#include "cli/simulate.hpp"
#include "cli/solve.hpp"
#include "cli/supervisor.hpp"
#include "cli/test.hpp"
#include "driver/checker.hpp"
#include "report/report.hpp"
#include "runs/explore/kinds.hpp"

namespace kr::cli {
namespace {

// The library cannot be compiled without manifests, so with no target it is shown as the first scenario has it.
Exit run_list(const Arguments& arguments, Supervisor& supervisor) {
  supervisor.if_cut_short(say_why_it_stopped);
  const Files files = library_of(arguments);
  report::Catalogue catalogue;
  kube::Request request = arguments.request;
  if (request.targets.empty()) {
    for (const kube::ScenarioSummary& scenario : kube::bundled_scenarios(files)) {
      auto& entry = catalogue.scenarios.emplace_back(report::Catalogue::Entry{scenario.name, "", scenario.description});
      for (const auto& variant : scenario.variants) entry.variants.push_back({variant.name, "", variant.description});
    }
    request.targets = {catalogue.scenarios.at(0).name};
    request.autoscaler = request.autoscaler.value_or("1.34");
    request.kubernetes = request.kubernetes.value_or("1.34");
  }
  const kube::Subject subject = kube::load(request, files).front();
  driver::Checker checker(files, {});
  const core::Model model = checker.outline_of(subject);
  for (const core::Property& property : model.properties) {
    if (!property.applies && !arguments.request.targets.empty()) continue;
    catalogue.properties.push_back(
        {property.name, name_of(property.kind), property.comment + (property.by_default ? "" : " Only if asked for.")});
  }
  for (const core::Parameter& parameter : model.parameters)
    catalogue.parameters.push_back({parameter.name, parameter.value, parameter.comment});
  for (const explore::FieldEntry& field :
       explore::entries_for(syntax::Fields(syntax::Sorts(checker.program_of(subject)))))
    catalogue.fields.push_back({field.owner + '.' + field.path, field.type, field.comment});
  for (const auto& [name, description] : kube::known_faults()) catalogue.faults.push_back({name, "", description});
  return supervisor.outlet.close({Exit::Holds, arguments.json ? to_json(catalogue) : to_text(catalogue)});
}

Exit dispatch(const Arguments& arguments, Supervisor& supervisor) {
  switch (arguments.command) {
    case Command::Review: return run_review(arguments, supervisor);
    case Command::Check: return run_check(arguments, supervisor);
    case Command::Test: return run_test(arguments, supervisor);
    case Command::List: return run_list(arguments, supervisor);
    case Command::Prove: return run_prove(arguments, supervisor);
    case Command::Solve: return run_solve(arguments, supervisor);
    case Command::Diff: return run_diff(arguments, supervisor);
    case Command::Explore: return run_explore(arguments, supervisor);
    case Command::Simulate: return run_simulate(arguments, supervisor);
    case Command::Replay: return run_replay(arguments, supervisor);
    case Command::Render: return run_render(arguments, supervisor);
    case Command::Conform: return run_conform(arguments, supervisor);
    case Command::Lsp:
    case Command::Completion:
    case Command::Manual:
    case Command::Print: break;
  }
  return supervisor.outlet.close({Exit::Holds, arguments.text});
}

}  // namespace

Exit run(const Arguments& arguments) {
  if (arguments.command == Command::Lsp) return run_lsp(arguments);
  if (!arguments.distributed) require_outputs(arguments);
  Supervisor supervisor(arguments);
  try {
    return supervisor.outlet.close({dispatch(arguments, supervisor)});
  } catch (const Stopped& stopped) {
    return supervisor.outlet.close(supervisor.last_words(stopped.what()));
  } catch (const std::bad_alloc&) {
    return supervisor.outlet.close(supervisor.last_words(kMemoryWasRefused));
  }
}

}  // namespace kr::cli
