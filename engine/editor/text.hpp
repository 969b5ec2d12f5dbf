// A file's lines and tokens, however broken it is, and the way from the compiler's positions to the protocol's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/syntax/ast.hpp"
#include "language/syntax/lexer.hpp"

namespace kr::editor {

using syntax::Token;

// As in a Span: both count from 1, and columns count characters.
struct Point {
  int line = 1;
  int column = 1;
};

// As in the protocol: both count from 0, and `character` counts UTF-16 code units.
struct Position {
  int line = 0;
  int character = 0;
};

struct Lines {
  int first = 0;
  int last = 0;
};

class Text {
 public:
  explicit Text(std::string_view bytes);
  // Its tokens point into its lines.
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  [[nodiscard]] int line_count() const { return static_cast<int>(lines_.size()); }
  // Empty if there is no such line.
  [[nodiscard]] std::string_view line(int number) const;
  [[nodiscard]] Point point_at(Position position) const;
  [[nodiscard]] Position position_of(Point point) const;

  // What is no token is passed over. After a string come the tokens between its braces, and those braces.
  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  // Empty outside the tokens, so that a caller can look either way without counting.
  [[nodiscard]] std::string_view spelling(size_t token) const;
  [[nodiscard]] bool is_word(size_t token) const;
  // The tokens from `first` to before `end`, to be parsed by themselves.
  [[nodiscard]] std::string spelling(size_t first, size_t end) const;
  [[nodiscard]] size_t tokens_before(Point point) const;
  // In a comment, or in a string and outside its braces.
  [[nodiscard]] bool is_prose(Point point) const;

  // The nearest line at or above this one that has a token, or 0.
  [[nodiscard]] int code_line(int number) const;
  // A line that has a token, with those that are indented under it and the one that closes them. Brackets would say it
  // better, but half-typed text has its indentation right more often.
  [[nodiscard]] Lines block_at(int number) const;

 private:
  void scan(std::string_view rest, Point at, bool in_string);
  void scan_braces(const Token& string);
  [[nodiscard]] const Token* first_token_on(int number) const;

  bool has_byte_order_mark_ = false;
  std::vector<std::string> lines_;
  std::vector<Token> tokens_;
};

inline bool is_opener(std::string_view token) { return token == "{" || token == "[" || token == "("; }
inline bool is_closer(std::string_view token) { return token == "}" || token == "]" || token == ")"; }
inline int end_column(const Token& token) { return token.column + syntax::width_of(token.text); }
inline bool is_inside(const Token& token, const Token& string) {
  return token.line == string.line && token.column < end_column(string);
}
inline syntax::Name name_of(const Token& token, const std::shared_ptr<const SourceFile>& file) {
  return {std::string(token.text), {file, token.line, token.column, syntax::width_of(token.text)}};
}
inline bool covers(const Token& token, Point point) {
  return token.line == point.line && token.column <= point.column && point.column <= end_column(token);
}

}  // namespace kr::editor
