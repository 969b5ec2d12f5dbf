#include "kube/objects/pods/pre_stop.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kr::kube {
namespace {

struct ShellCommand {
  std::vector<std::string> words{};
  std::string ending{};  // The operator after it.
};

// A redirection stays among the words, and a variable is left as it is written.
std::vector<ShellCommand> commands_in(const std::string& script) {
  std::vector<ShellCommand> commands(1);
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) commands.back().words.push_back(std::exchange(word, {}));
  };
  for (size_t at = 0; at < script.size(); ++at) {
    const char letter = script[at];
    const std::string pair = script.substr(at, 2);
    if (letter == '\'' || letter == '"') {
      const size_t end = std::min(script.find(letter, at + 1), script.size());
      word += script.substr(at + 1, end - at - 1);
      at = end;
    } else if (letter == '\\' || pair == ">&") {
      if (pair != "\\\n") word += pair;
      ++at;
    } else if (letter == '#' && word.empty()) {
      at = std::min(script.find('\n', at), script.size()) - 1;
    } else if (letter == ' ' || letter == '\t') {
      end_word();
    } else if (letter == ';' || letter == '\n' || letter == '&' || letter == '|') {
      end_word();
      commands.back().ending = pair == "&&" || pair == "||" ? pair : std::string(1, letter);
      at += commands.back().ending.size() - 1;
      commands.emplace_back();
    } else {
      word += letter;
    }
  }
  end_word();
  return commands;
}

// Of $NAME or ${NAME}. The last entry of a name wins.
std::string value_of(const std::string& word, const Field& container) {
  std::string value = word;
  for (const Field& variable : container["env"].items()) {
    const std::string name = variable["name"].text();
    if (word == "$" + name || word == "${" + name + "}") value = variable["value"].text();
  }
  return value;
}

bool is_program(const std::string& word, const std::string& name) { return word == name || word.ends_with("/" + name); }

// As sleep(1) takes it.
std::optional<Millis> length_of_sleep(std::vector<std::string> words, const Field& environment) {
  if (!words.empty() && (is_one_of(words.front(), {"exec", "command"}) || is_program(words.front(), "env") ||
                         is_program(words.front(), "busybox")))
    words.erase(words.begin());
  if (words.size() < 2 || !is_program(words.front(), "sleep")) return {};
  const std::string word = value_of(words[1], environment);
  return parse_go_duration(word.ends_with('s') || word.ends_with('m') || word.ends_with('h') ? word : word + 's');
}

// What follows it may not be run, may not be waited for, or may come after the program has been told to stop.
bool ends_what_is_sure(const ShellCommand& command) {
  if (command.words.empty()) return false;
  const std::string& first = command.words.front();
  const auto stops = [](const std::string& word) {
    return is_one_of(word.substr(word.rfind('/') + 1), {"kill", "killall", "pkill", "quit", "stop"}) ||
           word.find("<<") != std::string::npos;
  };
  return is_one_of(first, {"if", "while", "until", "for", "case", "exit", "function"}) ||
         first.find_first_of("({") != std::string::npos ||
         (first != "echo" && std::ranges::any_of(command.words, stops));
}

std::optional<Millis> time_in_script(const std::string& script, const Field& container) {
  Millis now = 0;
  Millis list_began = 0;  // An & sends all of "a && b" to the background.
  Millis background_ends = 0;
  for (const ShellCommand& command : commands_in(script)) {
    if (ends_what_is_sure(command)) break;
    now = std::min(now + length_of_sleep(command.words, container).value_or(0), kLongestDuration);
    if (!command.words.empty() && command.words.front() == "wait") now = std::max(now, background_ends);
    if (command.ending == "&") background_ends = std::exchange(now, list_began);
    if (command.ending == "||") break;
    if (command.ending != "&&" && command.ending != "|") list_began = now;
  }
  return now > 0 ? std::optional(now) : std::nullopt;
}

}  // namespace

// Only a shell expands a variable, and what follows the script of sh -c is no part of it.
std::optional<Millis> time_asleep(const std::vector<std::string>& command, const Field& container) {
  const auto is_the_option = [](const std::string& word) { return word.starts_with('-') && word.ends_with('c'); };
  const auto option = std::ranges::find_if(command, is_the_option);
  const bool has_a_shell = std::any_of(command.begin(), option, [](const auto& word) { return word.ends_with("sh"); });
  return has_a_shell && command.end() - option > 1 ? time_in_script(option[1], container)
                                                   : length_of_sleep(command, {});
}

}  // namespace kr::kube
