#include "kube/objects/command_line.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

namespace kr::kube {
namespace {

using Environment = std::map<std::string, std::string>;

// Longer values are no flag's, and leaving them alone bounds the expansion.
constexpr size_t kLongestVariable = 256;

std::string expand(const std::string& text, const Environment& environment) {
  std::string expanded;
  size_t done = 0;
  for (size_t start = text.find("$("); start != std::string::npos; start = text.find("$(", done)) {
    const size_t end = text.find(')', start);
    if (end == std::string::npos) break;
    const auto variable = environment.find(text.substr(start + 2, end - start - 2));
    expanded += variable == environment.end() ? text.substr(done, end + 1 - done)
                                              : text.substr(done, start - done) + variable->second;
    done = end + 1;
  }
  return expanded + text.substr(done);
}

bool introduces_script(const std::string& word) {
  return word.size() <= 4 && word.starts_with('-') && !word.starts_with("--") && word.find('c') != std::string::npos;
}

void split_script(std::string script, const Span& span, std::vector<Word>& words) {
  std::erase_if(script, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  std::ranges::replace(script, ';', ' ');
  std::istringstream lines(script);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream stream(line);
    for (std::string word; stream >> word && !word.starts_with('#');) words.push_back({word, span});
  }
}

// A negative number is a value.
bool is_flag(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && word != "--" && std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

}  // namespace

std::vector<Word> command_line(const Field& container) {
  Environment environment;
  for (const Field& variable : container["env"].items()) {
    const std::string value = variable["value"].text();
    if (!variable["valueFrom"] && value.size() <= kLongestVariable) environment[variable["name"].text()] = value;
  }
  std::vector<Word> words;
  for (const char* list : {"command", "args"}) {
    for (const Field& item : container[list].items()) {
      std::string text = expand(item.text(), environment);
      if (!words.empty() && introduces_script(words.back().text)) {
        words.pop_back();
        split_script(std::move(text), item.span(), words);
      } else {
        words.push_back({std::move(text), item.span()});
      }
    }
  }
  return words;
}

std::vector<Flag> flags_in(const std::vector<Word>& words) {
  std::vector<Flag> flags;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& text = words[i].text;
    if (!is_flag(text)) continue;
    const size_t start = text.starts_with("--") ? 2 : 1;
    const size_t equals = text.find('=');
    Flag flag{.name = text.substr(start, equals - start), .span = words[i].span};
    std::ranges::replace(flag.name, '_', '-');  // As Kubernetes' flag library does.
    if (equals != std::string::npos) flag.attached_value = text.substr(equals + 1);
    if (i + 1 < words.size() && !is_flag(words[i + 1].text)) flag.next_word = words[i + 1].text;
    flags.push_back(std::move(flag));
  }
  return flags;
}

}  // namespace kr::kube
