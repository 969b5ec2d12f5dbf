// `kuberace check`: by one process, perhaps with a checkpoint, or by several.
#include "cli/check.hpp"

#include <csignal>
#include <iostream>

#include "cli/publisher.hpp"
#include "cli/supervisor.hpp"
#include "cli/waiving.hpp"
#include "search/checkpoint.hpp"
#include "search/mpi/ranks.hpp"

namespace kr::cli {
namespace {

std::optional<report::CheckReport> decide(Arguments& arguments, const Files& files) {
  const kube::Subject subject = kube::load(arguments.request, files).front();
  std::optional<search::Checkpoint> checkpoint;
  if (const auto& folder = arguments.checkpoint ? arguments.checkpoint : arguments.resume) {
    if (arguments.resume) search::Checkpoint::copy(*arguments.resume, *folder);
    std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on file size is an error like a full disk.
    arguments.options.search.checkpoint = &checkpoint.emplace(*folder);
  }
  driver::Checker checker(files, arguments.options);
  std::optional<report::CheckReport> report = decide_with_waivers(subject, arguments, checker);
  arguments.options.search.checkpoint = nullptr;
  return report;
}

Exit tell(const Arguments& arguments, const std::optional<report::CheckReport>& report) {
  if (!report) return Exit::BadInput;
  publish(arguments, *report);
  return exit_for(report->verdict);
}

void require_distributable(const Arguments& arguments) {
  const auto refuse_if = [](bool given, const std::string& what) {
    if (given) refuse("not-distributable", what + " cannot go with --distributed");
  };
  refuse_if(arguments.checkpoint.has_value(), "--checkpoint");
  refuse_if(arguments.resume.has_value(), "--resume");
  refuse_if(arguments.remedies, "--remedies on");
  refuse_if(std::ranges::count(arguments.request.targets, "-") > 0, "a target from standard input");
}

// Rank 0 alone speaks, and has the exit status. Whatever ends another rank early reaches it as the reason to stop.
Exit run_among(search::Peers& peers, Arguments& arguments, const Files& files) {
  arguments.options.search.peers = &peers;
  const bool speaks = peers.rank() == 0;
  if (!speaks) std::cerr.setstate(std::ios::failbit);
  std::optional<report::CheckReport> report;
  try {
    require_distributable(arguments);
    if (speaks) require_outputs(arguments);
    report = decide(arguments, files);
  } catch (const std::exception& error) {
    const std::string why = error.what();
    peers.leave(why.substr(0, why.find('\n')));
    if (speaks) throw;
  }
  peers.leave("the check had ended");
  return speaks ? tell(arguments, report) : Exit::Holds;
}

}  // namespace

Exit run_check(Arguments arguments, const Files& files) {
  constexpr Millis kLongestWait = Millis{10} * 60 * 1000;
  constexpr Millis kGrace = 5000;
  arguments.options.explains_growth = true;
  if (!arguments.distributed) return tell(arguments, decide(arguments, files));
  const Millis patience = std::min(kLongestWait, arguments.limits.time.value_or(kLongestWait) + kGrace);
  return run_among(*mpi::join_ranks(patience), arguments, files);
}

}  // namespace kr::cli
