#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace kr::syntax {

// Most keywords are ordinary words that the parser knows by their place, so a new one breaks no model.
struct Token {
  enum class Kind { Word, Integer, Duration, Release, String, Symbol, End };
  Kind kind{};
  bool starts_line = false;
  int line = 0;
  int column = 0;
  std::string_view text;  // In the file's text. A string's has its quotes and escapes.
  std::int64_t number = 0;
};

// The file's text past any byte-order mark. Refuses what is not UTF-8 text.
std::string_view text_of(const std::shared_ptr<const SourceFile>& file);

class Lexer {
 public:
  // `text` is the part of the file that begins at `start`.
  // In a template, a word can have a `$` in it.
  Lexer(std::string_view text, Span start, bool in_template = false)
      : rest_(text), at_(std::move(start)), in_template_(in_template) {}

  Token next();

 private:
  [[nodiscard]] char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  [[nodiscard]] bool is_in_word(size_t ahead) const;
  void advance(size_t bytes);
  bool skip_blanks();
  size_t read_number(Token& token) const;
  [[nodiscard]] size_t string_length() const;
  [[nodiscard]] size_t symbol_length() const;

  std::string_view rest_;
  Span at_;
  bool in_template_;
};

// The number of characters in UTF-8 text.
int width_of(std::string_view text);

// The `//` lines right above the one on which `token` stands, as one sentence.
std::string comment_above(const Token& token, std::string_view text);

}  // namespace kr::syntax
