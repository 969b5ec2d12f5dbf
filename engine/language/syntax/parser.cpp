// The parser's view of its tokens: looking ahead, line ends, lists and strings.
#include "language/syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace kr::syntax {
namespace {

constexpr std::array<std::string_view, 15> kReserved{"true", "false",  "none",   "unbounded", "if",
                                                     "else", "forall", "exists", "implies",   "in",
                                                     "let",  "var",    "for",    "return",    "when"};

char escaped(char c, const Span& span) {
  if (std::string_view("\"\\{}").find(c) == std::string_view::npos) {
    refuse("syntax", "unknown escape in this string", span, R"(the escapes are \", \\, \{ and \})");
  }
  return c;
}

}  // namespace

Parser::Parser(const std::shared_ptr<const SourceFile>& file) : Parser(text_of(file), {file, 1, 1}) {}

Parser::Parser(std::string_view text, const Span& start) : text_(text), file_(start.file), lexer_(text, start) {}

Parser::Parser(std::deque<Token> tokens, std::string_view text, const Span& start)
    : text_(text), file_(start.file), lexer_({}, start), ahead_(std::move(tokens)), in_template_(true) {}

Parser::Nested::Nested(Parser& parser, bool in_header)
    : parser_(parser), depth_(parser.depth_), in_header_(parser.in_header_) {
  parser.deepen();
  parser.in_header_ = in_header;
}

Parser::Nested::~Nested() {
  parser_.depth_ = depth_;
  parser_.in_header_ = in_header_;
}

void Parser::deepen() {
  if (++depth_ > kDeepestNesting) {
    refuse("too-deep", fmt::format("this is nested deeper than the limit of {}", kDeepestNesting), span_of(peek()));
  }
}

const Token& Parser::peek(size_t ahead) {
  while (ahead_.size() <= ahead) ahead_.push_back(lexer_.next());
  return ahead_[ahead];
}

Token Parser::take() {
  const Token token = peek();
  ahead_.pop_front();
  if (recording_) recording_->push_back(token);
  return token;
}

bool Parser::at(std::string_view text, size_t ahead) { return peek(ahead).text == text; }
bool Parser::at(Token::Kind kind, size_t ahead) { return peek(ahead).kind == kind; }
bool Parser::at_on_this_line(std::string_view text) { return at(text) && !peek().starts_line; }

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("'{}'", text), {std::string(text)});
}

void Parser::expected(std::string_view what, const std::vector<std::string>& words) {
  const Token& token = peek();
  const std::string found =
      at(Token::Kind::End) ? "the end of the input" : fmt::format("'{}'", token.text.substr(0, 40));
  std::string hint;
  if (at(Token::Kind::Word)) hint = suggest(token.text, words);
  if (at("=")) hint = "to compare, write '=='";
  if (at(">") || (at("=") && at(">", 1))) hint = "for an arrow, write 'implies'";
  if (at("and")) hint = "did you mean '&&'?";
  if (at("or")) hint = "did you mean '||'?";
  refuse("syntax", fmt::format("expected {}, found {}", what, found), span_of(token), hint);
}

Span Parser::span_of(const Token& token) const { return {file_, token.line, token.column, width_of(token.text)}; }

Name Parser::word() {
  const Token token = take();
  return {std::string(token.text), span_of(token)};
}

Name Parser::name() {
  if (!at(Token::Kind::Word) || std::ranges::find(kReserved, peek().text) != kReserved.end()) expected("a name");
  return word();
}

bool Parser::at_line_end(size_t ahead) {
  return peek(ahead).starts_line || at(";", ahead) || at("}", ahead) || at(Token::Kind::End, ahead);
}

void Parser::end_line() {
  if (!at_line_end()) expected("the end of the line", {"implies", "within"});
}

// Inside braces: true if another line follows, and otherwise past the closing brace.
bool Parser::more_lines() {
  while (accept(";")) {
  }
  if (at(Token::Kind::End)) expect("}");
  return !accept("}");
}

// In a list: true if another item follows, and otherwise past the closer. A comma or a new line parts the items.
bool Parser::more_items(std::string_view closer, bool first) {
  const bool parted = first || accept(",") || (closer == "}" && accept(";")) || peek().starts_line;
  if (accept(closer)) return false;
  if (!parted || at(Token::Kind::End)) expected(fmt::format("',' or '{}'", closer));
  return true;
}

std::string Parser::string() {
  if (!at(Token::Kind::String)) expected("a string in double quotes");
  const Token token = take();
  std::string text;
  for (size_t i = 1; i + 1 < token.text.size(); ++i) {
    text += token.text[i] == '\\' ? escaped(token.text[++i], span_of(token)) : token.text[i];
  }
  return text;
}

Sentence Parser::sentence() {
  if (!at(Token::Kind::String)) expected("a sentence in double quotes");
  Sentence phrases(1);
  add_phrases(take(), phrases);
  while (at(Token::Kind::String) && peek().starts_line) {
    phrases.back().text += ' ';
    add_phrases(take(), phrases);
  }
  return phrases;
}

void Parser::add_phrases(const Token& token, Sentence& phrases) {
  Span cursor = span_of(token);
  size_t measured = 0;
  for (size_t i = 1; i + 1 < token.text.size(); ++i) {
    if (token.text[i] != '{') {
      phrases.back().text += token.text[i] == '\\' ? escaped(token.text[++i], span_of(token)) : token.text[i];
      continue;
    }
    const size_t begin = i + 1;
    for (int open = 1; open > 0;) {
      if (++i == token.text.size()) refuse("syntax", "a '{' in this sentence is never closed", span_of(token));
      if (token.text[i] == '{') ++open;
      if (token.text[i] == '}') --open;
    }
    cursor.column += width_of(token.text.substr(measured, begin - measured));
    measured = begin;
    phrases.back().value = Parser(token.text.substr(begin, i - begin), cursor).whole_expression();
    phrases.emplace_back();
  }
}

}  // namespace kr::syntax
