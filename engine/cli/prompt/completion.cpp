#include "cli/prompt/completion.hpp"

#include "cli/prompt/commands.hpp"
#include "cli/prompt/layout.hpp"
#include "runs/explore/kinds.hpp"
#include "runs/explore/tables.hpp"

namespace kr::prompt {
namespace {

using explore::Words;

Words as_set(const std::vector<std::string>& words) { return {words.begin(), words.end()}; }

Words files_like(const std::string& stem) {
  const std::string folder = stem.substr(0, stem.rfind('/') + 1);
  Words files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored))
    files.insert(folder + entry.path().filename().string() + (entry.is_directory(ignored) ? "/" : ""));
  return files;
}

// Where the name that ends at `end` begins, with its indices and fields.
size_t start_of_path(const std::string& line, size_t end) {
  for (int depth = 0; end > 0; --end) {
    const char letter = line[end - 1];
    if (letter == ']') ++depth;
    if (depth == 0 && letter != '.' && letter != '-' && !explore::is_word_letter(letter)) break;
    if (letter == '[') --depth;
  }
  return end;
}

// The next words of the fields, if the path begins with an object's name or a variable that the line binds.
Words fields_after(const Stage& stage, const std::string& line, const std::string& path) {
  const std::string object = path.substr(0, path.find('.'));
  std::vector<std::string> types = stage.names.kinds_of(object);
  if (const size_t bound = line.rfind(' ' + object + ": "); bound != std::string::npos) {
    const auto type = line.begin() + static_cast<std::ptrdiff_t>(bound + object.size() + 3);
    types = {{type, std::find_if_not(type, line.end(), explore::is_word_letter)}};
  }
  const syntax::Fields& fields = stage.design->fields();
  const std::string typed = path.substr(object.size()) + '.';
  Words words;
  for (const std::string& type : types) {
    for (const syntax::Field* field : fields.of(fields.type_named(type))) {
      const std::string whole = '.' + field->path;
      if (field->is_for_users() && whole.starts_with(typed))
        words.insert(whole.substr(typed.size(), whole.find('.', typed.size()) - typed.size()));
    }
  }
  return words;
}

Completion within_expression(const Stage& stage, const std::string& line) {
  size_t start = line.size();
  while (start > 0 && (explore::is_word_letter(line[start - 1]) || line[start - 1] == '-')) --start;
  if (start > 0 && line[start - 1] == '.') {
    const size_t owner = start_of_path(line, start - 1);
    const std::string path = line.substr(owner, start - 1 - owner);
    Words fields = fields_after(stage, line, path);
    return {line.substr(start), fields.empty() ? words_after(*stage.design, path) : std::move(fields)};
  }
  Completion completion{line.substr(start), opening_words(*stage.design)};
  completion.candidates.merge(as_set(stage.names.all()));
  return completion;
}

Words operands_for(const Session& session, Command::Operand operand, const std::string& stem, bool is_first) {
  using Of = Command::Operand;
  const Stage& stage = *session.stage;
  const core::Model& model = stage.outline();
  evaluate::Stepper& stepper = stage.stepper();
  Words words;
  switch (operand) {
    case Of::Command: return as_set(command_names());
    case Of::Saving: return is_first ? Words{"invariants", "trace"} : files_like(stem);
    case Of::Resource:
      if (!stage.subject.has_manifests) return explore::variable_names(stepper);
      if (!is_first) return as_set(stage.names.all());
      for (const explore::Kind& kind : explore::kinds_in(stage.design->fields())) words.insert(kind.names[0]);
      break;
    case Of::Variable: return explore::variable_names(stepper);
    case Of::Cache:
      for (const explore::Cache& cache : explore::caches_in(stepper)) words.insert(cache.name);
      break;
    case Of::Step:
      for (const walk::Instance step : stage.walk.enabled()) words.insert(explore::compact_id(stepper, step));
      break;
    case Of::Action:
      for (const evaluate::Family& family : stepper.families()) words.insert(family.declared);
      break;
    case Of::Property:
      for (const core::Property& property : model.properties) {
        if (property.applies) words.insert(property.name);
      }
      for (const explore::Typed& property : session.typed) words.insert(property.name);
      break;
    case Of::Parameter:
      for (const core::Parameter& parameter : model.parameters) words.insert(parameter.name + '=');
      break;
    case Of::Trace:
      words = files_like(stem);
      for (const check::PropertyResult& result : stage.results) {
        if (!result.timelines.empty()) words.insert(result.name);
      }
      break;
    case Of::Expression:
    case Of::Other: break;
  }
  return words;
}

Completion everything_for(const Session& session, const std::string& line) {
  const std::string stem = line.substr(line.rfind(' ') + 1);
  std::vector<std::string> before = words_of(line.substr(0, line.size() - stem.size()));
  if (!before.empty() && before[0] == "kubectl") {
    before.erase(before.begin());
    if (before.empty()) return {stem, {"describe", "get"}};
  }
  if (before.empty()) {
    Words commands = as_set(command_names());
    if (std::ranges::any_of(commands, [&](const std::string& name) { return name.starts_with(stem); }))
      return {stem, commands};
  }
  const Command* command = before.empty() ? nullptr : find_command(before[0]);
  if (command == nullptr || command->operand == Command::Operand::Expression)
    return within_expression(*session.stage, line);
  return {stem, operands_for(session, command->operand, stem, before.size() == 1)};
}

}  // namespace

Completion complete(const Session& session, const std::string& line) {
  Completion completion = everything_for(session, line);
  std::erase_if(completion.candidates, [&](const std::string& word) { return !word.starts_with(completion.stem); });
  return completion;
}

}  // namespace kr::prompt
