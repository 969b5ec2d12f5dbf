#include "cli/prompt/session.hpp"

#include <boost/algorithm/string/trim.hpp>

#include "cli/prompt/commands.hpp"
#include "cli/prompt/objects.hpp"

namespace kr::prompt {
namespace {

// What is no command is a step's number, or an expression.
void guess(Session& session, const std::string& line, const std::string& first_word) {
  if (std::ranges::all_of(line, [](unsigned char letter) { return std::isdigit(letter) != 0; }))
    return take_step(session, line);
  try {
    print_value(session, line);
  } catch (const InputError&) {
    const bool is_word = std::ranges::all_of(first_word, explore::is_word_letter);
    if (!is_word || explore::opening_words(*session.stage->design).contains(first_word)) throw;
    const std::string nearest = suggest(first_word, command_names());
    if (nearest.empty() && line != first_word) throw;
    refuse("unknown-command", fmt::format("'{}' is no command, and no name in the model", first_word), {},
           nearest.empty() ? "'help' lists the commands" : nearest);
  }
}

void dispatch(Session& session, const std::string& line) {
  if (line.empty() || line.starts_with('#') || line.starts_with("//")) return;
  const std::string word = line.substr(0, line.find_first_of(" \t\n"));
  const bool is_alias = line.starts_with("k get") || line.starts_with("k describe");
  const Command* command = find_command(is_alias ? "kubectl" : word);
  if (command == nullptr) return guess(session, line, word);
  const std::string rest = boost::trim_copy(line.substr(word.size()));
  const bool needs_operand = !command->operands.empty() && !command->operands.starts_with('[');
  if (rest.empty() ? needs_operand : command->operands.empty()) {
    refuse("usage", fmt::format("{} takes {}", command->name, rest.empty() ? command->operands : "nothing after it"),
           {}, fmt::format("'help {}' says more", command->name));
  }
  command->run(session, rest);
}

}  // namespace

Stage::Stage(Host::Read read, const check::Options& options)
    : subject(std::move(read.subject)),
      design(std::move(read.design)),
      names(*design),
      memory(options),
      walk(stepper()) {
  if (subject.has_manifests) name_objects(*design, names);
}

void Session::execute(const std::string& line, Budget::Limits limits) {
  const auto release = [](std::optional<Budget>* budget) { budget->reset(); };
  const std::unique_ptr<std::optional<Budget>, decltype(release)> while_it_runs(&budget_);
  budget_.emplace(std::move(limits));
  dispatch(*this, boost::trim_copy(line));
}

std::string greeting(const Session& session) {
  const kube::Subject& subject = session.stage->subject;
  report::Page page;
  report::add_title(page, {subject.scenario, subject.variant, subject.description});
  page.line("Try 'get', 'steps', 'check' or 'invariant CONDITION'. 'help' lists every command, and Tab completes.");
  return page.text;
}

}  // namespace kr::prompt
