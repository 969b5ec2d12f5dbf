#include "kube/objects/scalers/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <sstream>

#include "kube/objects/pods/images.hpp"

namespace kr::kube {
namespace {

using Environment = std::map<std::string, std::string>;

struct Word {
  std::string text;
  Span span;
  bool is_literal = true;
};

// Longer values are no flag's, and leaving them alone bounds the expansion.
constexpr size_t kLongestVariable = 256;

// The kubelet expands $(NAME), and a shell ${NAME} and $NAME too.
std::string expand(const std::string& text, const Environment& environment, bool is_script) {
  constexpr const char* kNameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  std::string expanded;
  size_t done = 0;
  for (size_t start = text.find('$'); start != std::string::npos; start = text.find('$', done)) {
    const char opening = text[start + 1];
    const bool is_enclosed = opening == '(' || (is_script && opening == '{');
    const size_t first = start + (is_enclosed ? 2 : 1);
    const size_t last =
        is_enclosed ? text.find(opening == '(' ? ')' : '}', first) : text.find_first_not_of(kNameCharacters, first);
    if (is_enclosed && last == std::string::npos) break;
    const size_t end = is_enclosed ? last + 1 : std::min(last, text.size());
    const auto variable = environment.find(text.substr(first, last - first));
    const bool is_known = variable != environment.end() && (is_enclosed || is_script);
    expanded += is_known ? text.substr(done, start - done) + variable->second : text.substr(done, end - done);
    done = end;
  }
  return expanded + text.substr(done);
}

Environment environment_of(const Field& container) {
  Environment environment;
  for (const Field& variable : container["env"].items()) {
    const std::string value = expand(variable["value"].text(), environment, false);
    environment.erase(variable["name"].text());
    if (!variable["valueFrom"] && value.size() <= kLongestVariable) environment[variable["name"].text()] = value;
  }
  return environment;
}

bool introduces_script(const std::string& word) {
  return word.size() <= 4 && word.starts_with('-') && !word.starts_with("--") && word.find('c') != std::string::npos;
}

std::vector<std::string> split_script(std::string script) {
  std::erase_if(script, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  std::ranges::replace(script, ';', ' ');
  std::vector<std::string> words;
  std::istringstream lines(script);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream stream(line);
    for (std::string word; stream >> word && !word.starts_with('#');) words.push_back(word);
  }
  return words;
}

void add_script(const Field& script, const Environment& environment, std::vector<Word>& words) {
  const std::vector<std::string> written = split_script(script.text());
  const std::set<std::string> literal(written.begin(), written.end());
  for (const std::string& word : split_script(expand(script.text(), environment, true))) {
    // The script's own arguments follow it anyway.
    if (word != "$@" && word != "$*") words.push_back({word, script.span(), literal.contains(word)});
  }
}

std::vector<Word> words_of(const Field& container) {
  const Environment environment = environment_of(container);
  std::vector<Word> words;
  for (const char* list : {"command", "args"}) {
    for (const Field& item : container[list].items()) {
      if (!words.empty() && introduces_script(words.back().text)) {
        words.pop_back();
        add_script(item, environment, words);
      } else {
        const std::string text = expand(item.text(), environment, false);
        words.push_back({text, item.span(), text == item.text()});
      }
    }
  }
  return words;
}

// A negative number is a value.
bool is_flag(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && word != "--" && std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

std::string last_component(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// What a script runs before the program has flags of its own.
size_t first_argument(std::string_view program, const std::vector<Word>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (!is_flag(words[i].text) && last_component(words[i].text) == program) {
      const bool may_be_a_value = i > 0 && words[i - 1].text.starts_with("--");
      return may_be_a_value ? 0 : i + 1;
    }
  }
  return 0;
}

}  // namespace

std::string Flag::value(bool is_boolean) const {
  return attached_value.value_or(is_boolean ? "true" : next_word.value_or(""));
}

bool Flag::boolean() const {
  for (const char* spelling : {"true", "True", "TRUE", "t", "T", "1"}) {
    if (value(true) == spelling) return true;
  }
  for (const char* spelling : {"false", "False", "FALSE", "f", "F", "0"}) {
    if (value(true) == spelling) return false;
  }
  refuse_value("true or false");
}

Millis Flag::duration() const {
  const std::optional<Millis> parsed = parse_go_duration(value(false));
  if (!parsed) refuse_value("a duration such as 5s");
  return *parsed;
}

void Flag::refuse_value(std::string_view wanted) const {
  if (value(false).find("{{") != std::string::npos) yaml::refuse_template(span);
  refuse("bad-flag", fmt::format("--{} must be {}", name, wanted), span,
         is_literal ? "" : "its value comes from the container's env");
}

Field container_running(std::string_view program, const Field& pod_spec) {
  for (const Field& container : pod_spec["containers"].items()) {
    std::string image = last_component(parse_image(container["image"].text()).repository);
    if (image.ends_with("-amd64") || image.ends_with("-arm64")) image.resize(image.rfind('-'));
    const std::vector<std::string> command = container["command"].texts();
    if (image == program || container["name"].text() == program ||
        (!command.empty() && last_component(command.front()) == program)) {
      return container;
    }
  }
  return {};
}

std::vector<Flag> flags_of(std::string_view program, const Field& container) {
  const std::vector<Word> words = words_of(container);
  std::vector<Flag> flags;
  for (size_t i = first_argument(program, words); i < words.size(); ++i) {
    const std::string& text = words[i].text;
    if (text.starts_with('$')) flags.push_back({.name = text, .span = words[i].span});
    if (!is_flag(text)) continue;
    const size_t start = text.starts_with("--") ? 2 : 1;
    const size_t equals = text.find('=');
    Flag flag{.name = text.substr(start, equals - start), .span = words[i].span, .is_literal = words[i].is_literal};
    std::ranges::replace(flag.name, '_', '-');  // As Kubernetes' flag library does.
    if (equals != std::string::npos) {
      flag.attached_value = text.substr(equals + 1);
    } else if (i + 1 < words.size() && !is_flag(words[i + 1].text)) {
      flag.next_word = words[i + 1].text;
      flag.is_literal = words[i + 1].is_literal;
    }
    flags.push_back(std::move(flag));
  }
  return flags;
}

}  // namespace kr::kube
