#include "cli/replay_source.hpp"

#include "driver/source.hpp"
#include "kube/scenario/targets.hpp"

namespace kr::cli {
namespace {

using Folder = std::filesystem::path;

bool is_there(const Folder& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// What is no file is left alone: it may be a scenario's name, or a count of nodes.
void rebase(Arguments& arguments, const Folder& from, const Folder& to) {
  const auto move = [&](std::string& path, size_t skip = 0) {
    const Folder name = path.substr(skip);
    if (name.is_relative() && is_there(from / name))
      path = path.substr(0, skip) + std::filesystem::proximate(from / name, to).string();
  };
  if (arguments.library) move(*arguments.library);
  if (arguments.request.nodes) move(*arguments.request.nodes);
  for (std::string& event : arguments.request.events) {
    if (event.starts_with("apply:") || event.starts_with("sync:")) move(event, event.find(':') + 1);
  }
  for (std::string& file : arguments.request.values) move(file);
}

// A trace that has been moved on its own has lost its way home. Its files may still be found from here.
Folder home_of(const std::string& file, const trace::Source& recorded) {
  Folder here = std::filesystem::current_path();
  std::error_code failure;
  const Folder real = std::filesystem::canonical(file, failure);
  const Folder home = std::filesystem::canonical((failure ? here : real.parent_path()) / recorded.directory, failure);
  if (failure || !std::filesystem::is_directory(home, failure)) return here;
  const std::vector<std::string> bundled = kube::bundled_scenario_names(Files());
  const bool complete = std::ranges::all_of(recorded.targets, [&](const std::string& target) {
    return target == "-" || is_there(home / target) || std::ranges::count(bundled, target) > 0;
  });
  return complete ? home : here;
}

}  // namespace

Arguments restore_source(const Arguments& given, const trace::Source& recorded) {
  Arguments today = given;
  Arguments then = {.request = driver::request_in(recorded), .library = recorded.library};
  kube::Request& request = today.request;
  const Folder here = std::filesystem::current_path();
  const Folder home = home_of(request.targets.front(), recorded);
  request.targets.erase(request.targets.begin());
  if (today.output) today.output = std::filesystem::absolute(*today.output).string();
  if (!request.targets.empty()) {
    rebase(then, home, here);
  } else if (recorded.targets.empty() || std::ranges::count(recorded.targets, "-") > 0) {
    refuse("usage", "this trace was made from standard input, which cannot be read again", {},
           "name the targets after the trace; '-' is standard input");
  } else {
    rebase(today, here, home);
    std::error_code stays_here;
    std::filesystem::current_path(home, stays_here);
  }

  const auto fill = [](auto& now, const auto& before) {
    if (now == std::remove_cvref_t<decltype(now)>()) now = before;
  };
  fill(today.library, then.library);
  fill(request.targets, then.request.targets);
  fill(request.variant, then.request.variant);
  fill(request.kubernetes, then.request.kubernetes);
  fill(request.autoscaler, then.request.autoscaler);
  fill(request.faults, then.request.faults);
  fill(request.events, then.request.events);
  fill(request.start, then.request.start);
  fill(request.nodes, then.request.nodes);
  fill(request.workloads, then.request.workloads);
  fill(request.name_space, then.request.name_space);
  fill(request.is_self_contained, then.request.is_self_contained);
  fill(request.values, then.request.values);
  fill(request.release, then.request.release);
  request.synced_values = recorded.synced_values;
  request.drops_the_question = recorded.drops_the_question;
  request.settings.merge(then.request.settings);
  request.splits = recorded.splits;
  request.expects_model = recorded.expects_model;
  return today;
}

}  // namespace kr::cli
