#include "editor/mending.hpp"

#include <algorithm>
#include <climits>
#include <map>

#include "editor/text.hpp"
#include "language/syntax/parser.hpp"

namespace kr::editor {
namespace {

constexpr int kNoFault = INT_MAX;

int line_of_fault(const std::string& text) {
  try {
    parsed({"", text});
    return kNoFault;
  } catch (const InputError& error) {
    return error.diagnostic().span.line;
  }
}

// A bracket is left open if the indentation leaves it behind.
class OpenBrackets {
 public:
  explicit OpenBrackets(const Text& text) {
    const Token* last = nullptr;
    for (const Token& token : text.tokens()) {
      if (last != nullptr && is_inside(token, *last)) continue;
      if (token.starts_line && last != nullptr) start_line(token, *last);
      if (is_opener(token.text)) open(token.text[0]);
      if (is_closer(token.text)) close(token.text[0]);
      last = &token;
    }
    if (last != nullptr) start_line({}, *last);
  }

  // By the last token of the line that they should end.
  std::map<int, std::pair<Token, std::string>> missing;

 private:
  struct Bracket {
    char closer;
    int indent;            // Of the statement that opens it, which may have begun on an earlier line.
    int inside = INT_MAX;  // The least of the lines that begin directly inside it.
  };

  void start_line(const Token& token, const Token& last) {
    const auto is_left = [&](const Bracket& bracket) {
      return token.column < bracket.indent || (token.column == bracket.indent && !is_closer(token.text));
    };
    for (; open_.size() > 1 && is_left(open_.back()); open_.pop_back())
      missing.try_emplace(last.line, last, "").first->second.second += open_.back().closer;
    if (!is_closer(token.text)) open_.back().inside = std::min(open_.back().inside, token.column);
  }

  void open(char opener) {
    const Bracket& outer = open_.back();
    const int indent = open_.size() == 1 || outer.inside == INT_MAX ? outer.indent : outer.inside;
    open_.push_back({"}])"[std::string_view("{[(").find(opener)], indent});
  }

  void close(char closer) {
    const auto match = std::ranges::find(open_.rbegin(), open_.rend(), closer, &Bracket::closer);
    if (match != open_.rend()) open_.erase(match.base() - 1, open_.end());
  }

  std::vector<Bracket> open_{{'\0', 1}};
};

std::string with_brackets_closed(const std::string& bytes) {
  const Text text(bytes);
  const auto count = [&](bool (*is_wanted)(std::string_view)) {
    return std::ranges::count_if(text.tokens(), is_wanted, &Token::text);
  };
  if (count(is_opener) <= count(is_closer)) return bytes;
  const OpenBrackets brackets(text);
  std::string closed;
  for (int number = 1; number <= text.line_count(); ++number) {
    std::string line(text.line(number));
    if (const auto found = brackets.missing.find(number); found != brackets.missing.end()) {
      const auto& [last, closers] = found->second;
      line.insert(last.text.end() - text.line(number).begin(), closers);
    }
    closed += line + '\n';
  }
  return closed;
}

// The parser refuses a file that declares nothing.
std::string without(const Text& text, Lines block) {
  if (text.code_line(block.first - 1) == 0 && text.code_line(text.line_count()) <= block.last) return "assume \"\"";
  std::string rest;
  for (int number = 1; number <= text.line_count(); ++number) {
    if (number < block.first || number > block.last) rest += text.line(number);
    rest += '\n';
  }
  return rest;
}

// A line that breaks off is noticed only on the next, so the one above is the first suspect.
std::string without_culprit(const std::string& bytes, int fault) {
  const Text text(bytes);
  const int line = text.code_line(fault);
  if (const Lines above = text.block_at(text.code_line(line - 1)); above.first > 0 && above.last < line) {
    std::string rest = without(text, above);
    if (line_of_fault(with_brackets_closed(rest)) > fault) return rest;
  }
  const bool has_only_strays = line != fault && text.line(fault).find_first_not_of(" \t") != std::string_view::npos;
  return without(text, has_only_strays ? Lines{fault, fault} : text.block_at(line));
}

}  // namespace

syntax::File parsed(SourceFile file) {
  syntax::File result{std::make_shared<SourceFile>(std::move(file))};
  syntax::Parser parser(result.source);
  result.declarations = parser.whole_file();
  result.operators = std::move(parser.operators);
  return result;
}

std::string mended(const std::string& text) {
  constexpr int kMostFaults = 50;
  if (line_of_fault(text) == kNoFault) return text;
  std::string rest = without(Text(text), {});
  for (int faults = 0; faults < kMostFaults; ++faults) {
    std::string closed = with_brackets_closed(rest);
    const int fault = line_of_fault(closed);
    if (fault == kNoFault) return closed;
    rest = without_culprit(rest, fault);
  }
  return rest;
}

std::string mended_at(const std::string& text, int line) {
  if (line_of_fault(text) != kNoFault) return mended(text);
  const Text parsed(text);
  return mended(without(parsed, parsed.block_at(line)));
}

}  // namespace kr::editor
