#include "cli/completion.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/text.hpp"
#include "cli/help.hpp"
#include "kube/scenario/subject.hpp"

namespace kr::cli {
namespace {

// The bundled library is part of the program, so its names are known beforehand. They need no quoting.
struct Vocabulary {
  Vocabulary() {
    for (const kube::ScenarioSummary& scenario : kube::bundled_scenarios(Files())) {
      scenarios.push_back(scenario.name);
      for (const auto& variant : scenario.variants) variants[scenario.name].push_back(variant.name);
    }
    for (const kube::FaultSummary& fault : kube::known_faults()) faults.push_back(fault.name);
  }

  // Empty if there is no list of them.
  [[nodiscard]] std::string choices(const OptionEntry& option, const CommandEntry& command) const {
    if (option.name == std::string_view("fault")) return join(faults, " ");
    const std::string value = value_of(option, command);
    return !value.empty() && std::islower(value[0]) != 0 ? boost::replace_all_copy(value, "|", " ") : "";
  }

  [[nodiscard]] std::string operands(const CommandEntry& command) const {
    if (command.command == Command::Completion) return boost::replace_all_copy(std::string(command.operands), "|", " ");
    return command.operands.starts_with("TRACE") ? "" : join(scenarios, " ");
  }

  std::vector<std::string> scenarios;
  std::map<std::string, std::vector<std::string>> variants;
  std::vector<std::string> faults;
};

std::string for_bash(const Vocabulary& vocabulary) {
  std::vector<std::string_view> commands;
  std::string values;
  std::string names;
  std::string operands;
  for (const CommandEntry& command : all_commands()) {
    commands.push_back(command.name);
    names += fmt::format("      {}) offers='--help", command.name);
    for (const OptionEntry* option : options_of(command.command)) {
      names += fmt::format(" --{}", option->name);
      const std::string choices = vocabulary.choices(*option, command);
      if (!choices.empty())
        values += fmt::format("      '{} --{}') offers='{}' ;;\n", command.name, option->name, choices);
    }
    names += "' ;;\n";
    operands += fmt::format("      '{} '[!-]* | '{} -') offers='{}' files=yes ;;\n", command.name, command.name,
                            vocabulary.operands(command));
  }
  std::string variants;
  for (const auto& [scenario, own] : vocabulary.variants)
    variants += fmt::format("      *' {} '*) offers='{}' ;;\n", scenario, join(own, " "));
  return fmt::format(R"(_kuberace() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} offers='' files=''
  if ((COMP_CWORD == 1)); then
    offers='{}'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  elif [[ $before == --*variant ]]; then
    case " ${{COMP_WORDS[*]}} " in
{}    esac
  else
    case "${{COMP_WORDS[1]}} $before" in
{}{}    esac
  fi
  # shellcheck disable=SC2207 # The offers have no spaces, and zsh has no mapfile.
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
  if [[ -n $files && -n ${{BASH_VERSION:-}} ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$word")
  fi
}}
complete -o default -F _kuberace kuberace
)",
                     fmt::join(commands, " "), names, variants, values, operands);
}

// When zsh loads the file on the first Tab, the file itself has to answer it.
std::string for_zsh(const Vocabulary& vocabulary) {
  return "#compdef kuberace\nautoload -U +X bashcompinit && bashcompinit\n" + for_bash(vocabulary) +
         "[[ $funcstack[1] != _kuberace ]] || _bash_complete -o default -F _kuberace\n";
}

std::string for_fish(const Vocabulary& vocabulary) {
  const auto quoted = [](std::string_view text) {
    return "'" + boost::replace_all_copy(std::string(text), "'", "\\'") + "'";
  };
  std::string script;
  for (const CommandEntry& command : all_commands()) {
    const std::string within = fmt::format("complete -c kuberace -n '__fish_seen_subcommand_from {}'", command.name);
    script += fmt::format("complete -c kuberace -f -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          quoted(command.summary));
    script += fmt::format("{} -a '{}'\n", within, vocabulary.operands(command));
    for (const OptionEntry* option : options_of(command.command)) {
      const std::string choices = vocabulary.choices(*option, command);
      const std::string value = choices.empty() ? " -r" : fmt::format(" -x -a '{}'", choices);
      script += fmt::format("{} -l {}{} -d {}\n", within, option->name,
                            option->form == OptionEntry::Form::Flag ? "" : value, quoted(option->help));
    }
  }
  for (const auto& [scenario, variants] : vocabulary.variants)
    script += fmt::format("complete -c kuberace -n '__fish_seen_subcommand_from {}' -l variant -x -a '{}'\n", scenario,
                          join(variants, " "));
  return script;
}

}  // namespace

std::string completion_script(const std::string& shell) {
  if (shell == "bash") return for_bash({});
  if (shell == "zsh") return for_zsh({});
  if (shell == "fish") return for_fish({});
  refuse("usage", fmt::format("there is no completion for '{}'", shell), {}, "the shells are bash, zsh and fish");
}

}  // namespace kr::cli
