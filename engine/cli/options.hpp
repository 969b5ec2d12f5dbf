// The commands and their options, as tables. The parser, the help, the manual page and shell completion all read them.
#pragma once

#include <string_view>
#include <vector>

namespace kr::cli {

enum class Command {
  Review,
  Check,
  Prove,
  Solve,
  Diff,
  Test,
  Explore,
  Simulate,
  Replay,
  Render,
  Conform,
  List,
  Lsp,
  Completion,
  Manual,
  Print
};

struct CommandEntry {
  Command command;
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view exit_status;
  std::vector<std::string_view> formats;  // The first is the default.
  std::vector<std::string_view> examples;
};

struct OptionEntry {
  enum class Form { Flag, Once, Repeated };
  const char* name;
  Form form;
  const char* value;  // "NAME", or its choices: "on|off".
  const char* help;
  std::vector<Command> commands;
};

const std::vector<CommandEntry>& all_commands();
std::vector<const OptionEntry*> options_of(Command command);

}  // namespace kr::cli
