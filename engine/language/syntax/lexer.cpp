#include "language/syntax/lexer.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/units.hpp"

namespace kr::syntax {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::optional<std::int64_t> whole_number(std::string_view digits) {
  std::int64_t number = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
  if (failure != std::errc{} || end != digits.end()) return {};
  return number;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace

int width_of(std::string_view text) { return static_cast<int>(utf8::unchecked::distance(text.begin(), text.end())); }

std::string_view text_of(const std::shared_ptr<const SourceFile>& file) {
  std::string_view text = file->text;
  const size_t bad = std::min(text.find('\0'), utf8::find_invalid(text));
  if (bad != std::string_view::npos) {
    const auto line = std::count(text.begin(), text.begin() + bad, '\n') + 1;
    refuse("not-text", fmt::format("line {} is not UTF-8 text: the file is binary or in another encoding", line),
           {file}, "save it as UTF-8");
  }
  if (utf8::starts_with_bom(text)) text.remove_prefix(3);
  return text;
}

std::string comment_above(const Token& token, std::string_view text) {
  std::string comment;
  text = text.substr(0, token.text.data() - text.data());
  for (size_t end = text.rfind('\n'); end != std::string_view::npos; end = text.rfind('\n')) {
    text = text.substr(0, end);
    const std::string_view line = trimmed(text.substr(text.rfind('\n') + 1));
    if (!line.starts_with("//")) break;
    comment = fmt::format("{} {}", trimmed(line.substr(2)), comment);
  }
  return std::string(trimmed(comment));
}

bool Lexer::is_in_word(size_t ahead) const { return is_word_part(peek(ahead)) || (in_template_ && peek(ahead) == '$'); }

void Lexer::advance(size_t bytes) {
  const std::string_view passed = rest_.substr(0, bytes);
  at_.column += width_of(passed);
  rest_.remove_prefix(passed.size());
}

bool Lexer::skip_blanks() {
  const int line = at_.line;
  while (true) {
    if (peek() == '\n' || (peek() == '\r' && peek(1) != '\n')) {
      advance(1);
      ++at_.line;
      at_.column = 1;
    } else if (peek() == ' ' || peek() == '\t' || peek() == '\r') {
      advance(1);
    } else if (rest_.starts_with("//")) {
      advance(rest_.find_first_of("\r\n"));
    } else {
      return at_.line != line;
    }
  }
}

size_t Lexer::read_number(Token& token) const {
  size_t length = 0;
  while (is_word_part(peek(length)) || (peek(length) == '.' && is_digit(peek(length + 1)))) ++length;
  const std::string_view text = rest_.substr(0, length);
  const size_t dot = text.find('.');
  const auto major = whole_number(text.substr(0, dot));
  const auto minor = whole_number(text.substr(dot + 1));
  if (const auto duration = parse_duration(text)) {
    token.kind = Token::Kind::Duration;
    token.number = *duration;
  } else if (major && dot == std::string_view::npos) {
    token.kind = Token::Kind::Integer;
    token.number = *major;
  } else if (major && minor && *major < 1000 && *minor < 1000) {
    token.kind = Token::Kind::Release;
    token.number = release(*major, *minor);
  } else {
    refuse("bad-number", fmt::format("'{}' is not a number or duration that a model can hold", text.substr(0, 40)),
           {at_.file, at_.line, at_.column, static_cast<int>(length)},
           "numbers are whole and below 2^62; durations are whole milliseconds, as in 250ms, 5s, 10m or 1h");
  }
  return length;
}

size_t Lexer::string_length() const {
  for (size_t length = 1; peek(length) != '\0' && peek(length) != '\n'; ++length) {
    if (peek(length) == '"') return length + 1;
    if (peek(length) == '\\' && peek(length + 1) != '\n') ++length;
  }
  refuse("syntax", "this string does not end on its line", at_);
}

size_t Lexer::symbol_length() const {
  constexpr std::array<std::string_view, 9> kPairs{"==", "!=", "<=", ">=", "&&", "||", "+=", "-=", ".."};
  if (std::ranges::find(kPairs, rest_.substr(0, 2)) != kPairs.end()) return 2;
  if (std::string_view("{}[]()<>=!+-*/%.,:;?").find(peek()) != std::string_view::npos) return 1;
  const char* end = rest_.begin();
  const char32_t character = utf8::unchecked::next(end);
  std::string hint;
  if (peek() == '&' || peek() == '|') hint = fmt::format("did you mean '{0}{0}'?", peek());
  if (peek() == '#') hint = "a comment starts with //";
  refuse("syntax",
         fmt::format("unexpected character '{}' (U+{:04X})", std::string(rest_.begin(), end),
                     static_cast<unsigned>(character)),
         at_, hint);
}

Token Lexer::next() {
  Token token{.kind = Token::Kind::End, .starts_line = skip_blanks(), .line = at_.line, .column = at_.column};
  size_t length = 0;
  if (is_digit(peek())) {
    length = read_number(token);
  } else if (is_in_word(0)) {
    token.kind = Token::Kind::Word;
    while (is_in_word(length)) ++length;
  } else if (peek() == '"') {
    token.kind = Token::Kind::String;
    length = string_length();
  } else if (!rest_.empty()) {
    token.kind = Token::Kind::Symbol;
    length = symbol_length();
  }
  token.text = rest_.substr(0, length);
  advance(length);
  return token;
}

}  // namespace kr::syntax
