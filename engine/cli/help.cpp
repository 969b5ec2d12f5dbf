#include "cli/help.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

namespace kr::cli {
namespace {

constexpr std::string_view kPurpose = "finds races between Kubernetes controllers";
constexpr std::string_view kTargets =
    "A TARGET is a bundled scenario's name, a .kr model, a YAML or JSON file, a directory, or - for standard input.";
constexpr std::string_view kFailures = "2 bad input, 4 internal error";

std::string synopsis(const OptionEntry& option, const CommandEntry& command) {
  return fmt::format("--{}{}{}", option.name, option.form == OptionEntry::Form::Flag ? "" : " ",
                     value_of(option, command));
}

std::string description(const OptionEntry& option) {
  return std::string(option.help) + (option.form == OptionEntry::Form::Repeated ? "; repeatable" : "");
}

std::string roff(std::string_view text) { return "\\&" + boost::replace_all_copy(std::string(text), "-", "\\-"); }

}  // namespace

std::string value_of(const OptionEntry& option, const CommandEntry& command) {
  return option.name == std::string_view("format") ? fmt::to_string(fmt::join(command.formats, "|")) : option.value;
}

std::string overview() {
  std::string text = fmt::format("kuberace {}.\n\n", kPurpose);
  for (const CommandEntry& command : all_commands())
    text += fmt::format("  kuberace {:<10} {:<17}  {}\n", command.name, command.operands, command.summary);
  text += fmt::format("\n{}\n\nExamples:\n", kTargets);
  for (const std::string_view example : all_commands().front().examples)
    text += fmt::format("  kuberace {}\n", example);
  return text + fmt::format("\nExit status: {}, {}.\nFor a command's options, see 'kuberace COMMAND --help'.\n",
                            all_commands().front().exit_status, kFailures);
}

std::string help_for(const CommandEntry& command) {
  std::string text = fmt::format("kuberace {}{}{}: {}.\n", command.name, command.operands.empty() ? "" : " ",
                                 command.operands, command.summary);
  if (command.operands.find("TARGET") != std::string_view::npos) text += fmt::format("\n{}\n", kTargets);
  text += "\nExamples:\n";
  for (const std::string_view example : command.examples) text += fmt::format("  kuberace {}\n", example);
  text += "\nOptions:\n";
  constexpr size_t kWidth = 29;
  for (const OptionEntry* option : options_of(command.command)) {
    const std::string usage = synopsis(*option, command);
    text += fmt::format("  {:<{}}{}{}\n", usage, kWidth,
                        usage.size() > kWidth ? "\n" + std::string(kWidth + 4, ' ') : "  ", description(*option));
  }
  return text + fmt::format("  {:<{}}  show this help\n\nExit status: {}, {}.\n", "-h, --help", kWidth,
                            command.exit_status, kFailures);
}

std::string manual_page() {
  std::string page = fmt::format(
      ".TH KUBERACE 1 \"\" \"kuberace {}\"\n.SH NAME\nkuberace \\- {}\n.SH SYNOPSIS\n.B kuberace\n.I "
      "COMMAND\n[\\fIOPTION\\fR...]\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
      KUBERACE_VERSION, kPurpose, roff(kTargets));
  for (const CommandEntry& command : all_commands()) {
    page += fmt::format(".SS {}\n{}\n.PP\n.nf\n", roff(fmt::format("kuberace {} {}", command.name, command.operands)),
                        roff(fmt::format("{}. Exit status: {}, {}.", command.summary, command.exit_status, kFailures)));
    for (const std::string_view example : command.examples) page += roff(fmt::format("kuberace {}\n", example));
    page += ".fi\n";
    for (const OptionEntry* option : options_of(command.command))
      page += fmt::format(".TP\n.B {}\n{}\n", roff(synopsis(*option, command)), roff(description(*option)));
  }
  return page +
         ".SH ENVIRONMENT\n.TP\n.B CC\nThe C compiler for large searches; by default cc.\n"
         ".TP\n.B XDG_CACHE_HOME\nCompiled models are kept in its kuberace folder, which is safe to delete.\n"
         ".TP\n.B NO_COLOR\nIf it is not empty, output has no colour.\n"
         ".SH SEE ALSO\nThe full manual is in share/doc/kuberace, under the same prefix.\n";
}

}  // namespace kr::cli
