// What a Service needs to know of each container: its ports, and how long its preStop hook keeps it up.
#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/pods/probes.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {
namespace {

// As sleep(1) takes it.
std::optional<Millis> parse_sleep(std::string word) {
  word = word.substr(0, word.find_first_of(";&"));
  return parse_go_duration(word.ends_with('s') || word.ends_with('m') || word.ends_with('h') ? word : word + 's');
}

// No shell splits the name of a program into words, and what follows the script of sh -c is no part of it.
std::string script_in(const std::vector<std::string>& command) {
  if (command.empty() || command.front().find(' ') != std::string::npos) return {};
  const auto is_the_option = [](const std::string& word) { return word.starts_with('-') && word.ends_with('c'); };
  const auto option = std::ranges::find_if(command, is_the_option);
  return command.front().ends_with("sh") && command.end() - option > 1 ? option[1] : join(command, " ");
}

// The sum of the sleeps in a command or a script, up to a branch or what may stop the program. Nothing if it has none.
std::optional<Millis> time_asleep(const std::vector<std::string>& command) {
  std::string script = script_in(command);
  std::ranges::replace(script, ';', ' ');
  std::istringstream words(script);
  std::optional<Millis> total;
  for (std::string word; words >> word;) {
    if (is_one_of(word, {"if", "while", "until", "for", "case", "||", "kill", "killall", "pkill", "quit", "stop"}))
      break;
    if (word != "sleep" && !word.ends_with("/sleep")) continue;
    words >> word;
    if (const std::optional<Millis> time = parse_sleep(word))
      total = std::min(total.value_or(0) + *time, kLongestDuration);
  }
  return total;
}

std::optional<Millis> read_pre_stop(const Field& hook, const Reading& reading) {
  if (!hook) return 0;
  if (!hook["sleep"]) return time_asleep(hook["exec"]["command"].texts());
  const std::int64_t seconds = hook["sleep"]["seconds"].integer().value_or(0);
  return reading.kubernetes >= release(1, 30) ? seconds * kSecond : 0;
}

}  // namespace

// The kubelet stops sidecars only after these.
std::vector<Listener> read_listeners(const Field& pod_spec, const Reading& reading) {
  std::vector<Listener> listeners;
  const size_t ordinary = pod_spec["containers"].items().size();
  for (const Field& container : all_containers(pod_spec)) {
    Listener listener{.pre_stop = read_pre_stop(container["lifecycle"]["preStop"], reading)};
    for (size_t index = 0; listeners.size() >= ordinary && index < ordinary; ++index)
      listener.pre_stop = std::max(listener.pre_stop, listeners[index].pre_stop);
    for (const Field& port : container["ports"].items()) {
      listener.port_names.insert(port["name"].text() + "/" + port["protocol"].text("TCP"));
      listener.port_numbers.insert(port["containerPort"].integer().value_or(0));
    }
    listeners.push_back(std::move(listener));
  }
  return listeners;
}

}  // namespace kr::kube
