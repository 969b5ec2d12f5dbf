#include "cli/lsp.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>

#include "cli/supervisor.hpp"
#include "editor/framing.hpp"
#include "editor/server.hpp"

namespace kr::cli {
namespace {

bool has_input_within(int milliseconds) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, milliseconds) != 0;
}

}  // namespace

Exit run_lsp(const Arguments& arguments) {
  library_of(arguments);  // To refuse a bad one at once.
  std::signal(SIGPIPE, SIG_IGN);
  editor::Server server(KUBERACE_VERSION, arguments.library,
                        [](const std::string& message) { std::cout << editor::framed(message) << std::flush; });
  editor::Inbox inbox;
  std::array<char, 1 << 16> block{};
  while (!server.has_exited() && std::cout) {
    if (const std::optional<std::string> message = inbox.take()) {
      server.receive(*message);
    } else if (!has_input_within(server.has_a_buffer_to_check() ? 0 : -1)) {
      server.check_a_buffer();
    } else if (const ssize_t count = read(STDIN_FILENO, block.data(), block.size()); count > 0) {
      inbox.add({block.data(), static_cast<size_t>(count)});
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
      break;
    }
  }
  // The protocol's 0 and 1.
  return server.was_shut_down() ? Exit::Holds : Exit::Violated;
}

}  // namespace kr::cli
