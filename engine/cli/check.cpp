// `kuberace check`: by one process, perhaps with a checkpoint, or by several.
#include "cli/check.hpp"

#include <iostream>

#include "cli/publisher.hpp"
#include "cli/waiving.hpp"
#include "search/checkpoint.hpp"
#include "search/mpi/ranks.hpp"

namespace kr::cli {
namespace {

std::optional<report::CheckReport> decide(Arguments arguments, Supervisor& supervisor, const LastWords& words) {
  supervisor.if_cut_short(words);
  const Files files = library_of(arguments);
  const kube::Subject subject = kube::load(arguments.request, files).front();
  std::optional<search::Checkpoint> checkpoint;
  if (const auto& folder = arguments.checkpoint ? arguments.checkpoint : arguments.resume) {
    if (arguments.resume) search::Checkpoint::copy(*arguments.resume, *folder);
    arguments.options.search.checkpoint = &checkpoint.emplace(*folder);
  }
  arguments.options.explains_growth = true;
  driver::Checker checker(files, arguments.options);
  return decide_with_waivers(supervisor, words, subject, arguments, checker);
}

LastWords publishing(const Arguments& arguments) {
  return [arguments](const report::CheckReport& so_far) { return publish(arguments, so_far); };
}

Exit tell(const Arguments& arguments, Supervisor& supervisor, const std::optional<report::CheckReport>& report) {
  return report ? supervisor.outlet.close(publish(arguments, *report)) : Exit::BadInput;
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
Exit run_among(search::Peers& peers, Arguments arguments, Supervisor& supervisor) {
  arguments.options.search.peers = &peers;
  const bool speaks = peers.rank() == 0;
  if (!speaks) {
    std::cerr.setstate(std::ios::failbit);
    supervisor.backstop.be_patient();
  }
  std::optional<report::CheckReport> report;
  try {
    require_distributable(arguments);
    if (speaks) require_outputs(arguments);
    report = decide(arguments, supervisor, speaks ? publishing(arguments) : say_why_it_stopped);
  } catch (const std::exception& error) {
    const std::string why = error.what();
    peers.leave(why.substr(0, why.find('\n')));
    if (speaks) throw;
  }
  peers.leave("the check had ended");
  return speaks ? tell(arguments, supervisor, report) : Exit::Holds;
}

}  // namespace

Exit run_check(const Arguments& arguments, Supervisor& supervisor) {
  constexpr Millis kLongestWait = Millis{10} * 60 * 1000;
  constexpr Millis kGrace = 5000;
  if (!arguments.distributed) return tell(arguments, supervisor, decide(arguments, supervisor, publishing(arguments)));
  const Millis patience = std::min(kLongestWait, arguments.limits.time.value_or(kLongestWait) + kGrace);
  return run_among(*mpi::join_ranks(patience), arguments, supervisor);
}

}  // namespace kr::cli
