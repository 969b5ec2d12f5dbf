#include "cli/explore.hpp"

#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/line_editor.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "driver/arena.hpp"

namespace kr::cli {
namespace {

constexpr const char* kPrompt = "kuberace> ";
constexpr const char* kPromptForMore = "     ...> ";

// What is typed may speak of any pod and any workload, just as a model of the user's may.
Arguments with_settings(Arguments arguments, const Settings& settings) {
  arguments.request.expects_model = true;
  for (const auto& [name, setting] : settings) arguments.request.settings[name] = setting;
  return arguments;
}

prompt::Host host_for(const Arguments& arguments) {
  const auto read = [&](const Settings& settings, const std::optional<std::string>& start) {
    const Files files = library_of(arguments);
    kube::Request request = with_settings(arguments, settings).request;
    if (start) request.start = start;
    kube::Subject subject = kube::load(request, files).front();
    driver::Programs programs(files);
    auto design = std::make_unique<explore::Design>(driver::arena_for(programs, subject));
    return prompt::Host::Read{std::move(subject), std::move(design)};
  };
  const auto source = [&](const Settings& settings, const kube::Subject& subject, const std::filesystem::path& file) {
    return source_of(with_settings(arguments, settings), subject.variant, subject.start, file);
  };
  return {arguments.options, read, source};
}

// Each is shown as if it had been typed, so that the output reads as a transcript.
std::optional<std::string> read_piped(const std::string& prompt) {
  std::string line;
  if (!std::getline(std::cin, line)) return {};
  if (line.starts_with("\uFEFF")) line.erase(0, 3);
  if (line.ends_with('\r')) line.pop_back();
  if (line.find_first_not_of(" \t") != std::string::npos) std::cout << prompt << printable(line) << std::endl;
  return line;
}

class Conversation {
 public:
  Conversation(const Arguments& arguments, Supervisor& supervisor)
      : arguments_(arguments), supervisor_(supervisor), session_(host_for(arguments)) {
    supervisor.backstop.rest();
    for (const std::string& warning : session_.stage->subject.warnings) warn(warning);
    if (isatty(STDIN_FILENO) == 0) return;
    supervisor.backstop.be_patient();
    for (const int signal : {SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
    editor_.emplace([this](const std::string& line) { return complete(session_, line); });
    std::cout << greeting(session_) << std::flush;
  }

  Exit run() {
    while (!session_.finished && std::cout) {
      const std::optional<std::string> command = read_command();
      if (command && editor_) forget_interrupt();
      if (command) execute(*command);
      if (interrupted() && !editor_) return Exit::Inconclusive;
      if (editor_ && !command) std::cout << std::endl;
      if (!command && !interrupted()) break;
      forget_interrupt();
    }
    return status_;
  }

 private:
  std::optional<std::string> read_command() {
    const auto read = [&](const char* prompt) { return editor_ ? editor_->read(prompt) : read_piped(prompt); };
    std::optional<std::string> command = read(kPrompt);
    while (command && explore::is_unfinished(*command)) {
      const std::optional<std::string> more = read(kPromptForMore);
      if (!more) return editor_ ? std::nullopt : command;
      *command += '\n' + *more;
    }
    return command;
  }

  void execute(const std::string& command) {
    std::string complaint;
    try {
      supervisor_.lend([&](const Budget::Limits& limits) { session_.execute(command, limits); });
    } catch (const InputError& error) {
      complaint = error.what();
    } catch (const Stopped& stopped) {
      complaint = fmt::format("The command was cut short: {}.", stopped.what());
    } catch (const std::bad_alloc&) {
      complaint = "The command was cut short: the system refused kuberace more memory.";
    } catch (const std::exception& error) {
      complaint = fmt::format("internal error: {}\nThis is a fault in kuberace, so there is no answer.", error.what());
      status_ = Exit::Internal;
    }
    std::cout << coloured(std::exchange(session_.page, {}).text, arguments_.colour) << std::flush;
    if (!complaint.empty()) std::cerr << complaint << '\n';
  }

  const Arguments& arguments_;
  Supervisor& supervisor_;
  prompt::Session session_;
  std::optional<LineEditor> editor_;  // Unset if commands are piped in.
  Exit status_ = Exit::Holds;
};

}  // namespace

Exit run_explore(const Arguments& arguments, Supervisor& supervisor) {
  if (std::ranges::count(arguments.request.targets, "-") > 0)
    refuse("usage", "explore reads its commands from standard input, so no target can come from there");
  supervisor.if_cut_short(say_why_it_stopped);
  return Conversation(arguments, supervisor).run();
}

}  // namespace kr::cli
