#include "editor/text.hpp"

#include <utf8.h>

#include <algorithm>

namespace kr::editor {
namespace {

int code_units(char32_t character) { return character > 0xFFFF ? 2 : 1; }

// The lexer's next token. Where it refuses, a string runs to the end, and anything else is one stray character.
Token next_token(std::string_view rest) {
  try {
    return syntax::Lexer(rest, {}, true).next();
  } catch (const InputError&) {
    rest.remove_prefix(rest.find_first_not_of(" \t"));
    if (rest.starts_with('"')) return {.kind = Token::Kind::String, .text = rest};
    const char* end = rest.begin();
    utf8::unchecked::next(end);
    return {.kind = Token::Kind::End, .text = {rest.begin(), end}};
  }
}

}  // namespace

Text::Text(std::string_view bytes) : has_byte_order_mark_(utf8::starts_with_bom(bytes)) {
  const std::string valid = utf8::replace_invalid(bytes.substr(has_byte_order_mark_ ? 3 : 0));
  for (std::string_view rest = valid;;) {
    const size_t end = rest.find_first_of("\r\n");
    lines_.emplace_back(rest.substr(0, end));
    if (end == std::string_view::npos) break;
    rest.remove_prefix(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1));
  }
  for (int number = 1; number <= line_count(); ++number) scan(line(number), {number, 1}, false);
}

void Text::scan(std::string_view rest, Point at, bool in_string) {
  for (Token token = next_token(rest); !token.text.empty(); token = next_token(rest)) {
    const size_t skipped = token.text.data() - rest.data();
    token.line = at.line;
    token.column = at.column + static_cast<int>(skipped);
    token.starts_line = tokens_.empty() || tokens_.back().line != at.line;
    if (token.kind != Token::Kind::End) tokens_.push_back(token);
    if (token.kind == Token::Kind::String && !in_string) scan_braces(token);
    at.column = end_column(token);
    rest.remove_prefix(skipped + token.text.size());
  }
}

void Text::scan_braces(const Token& string) {
  const std::string_view text = string.text.substr(0, string.text.size() - (string.text.ends_with('"') ? 1 : 0));
  Point at{string.line, string.column};
  for (size_t i = 0, measured = 0; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] != '{') continue;
    const size_t begin = i;
    for (int open = 1; open > 0 && i + 1 < text.size();) {
      ++i;
      open += static_cast<int>(text[i] == '{') - static_cast<int>(text[i] == '}');
    }
    at.column += syntax::width_of(text.substr(measured, begin - measured));
    measured = begin;
    scan(text.substr(begin, i + 1 - begin), at, true);
  }
}

std::string_view Text::line(int number) const {
  return number >= 1 && number <= line_count() ? lines_[number - 1] : std::string_view();
}

Point Text::point_at(Position position) const {
  Point point{std::clamp(position.line, 0, line_count()) + 1, 1};
  int units = has_byte_order_mark_ && point.line == 1 ? 1 : 0;
  for (const char32_t character : utf8::utf8to32(line(point.line))) {
    units += code_units(character);
    if (units <= position.character) ++point.column;
  }
  return point;
}

Position Text::position_of(Point point) const {
  Position position{std::max(point.line - 1, 0), has_byte_order_mark_ && point.line == 1 ? 1 : 0};
  for (const char32_t character : utf8::utf8to32(line(point.line)).substr(0, std::max(point.column - 1, 0)))
    position.character += code_units(character);
  return position;
}

std::string_view Text::spelling(size_t token) const { return token < tokens_.size() ? tokens_[token].text : ""; }

bool Text::is_word(size_t token) const { return token < tokens_.size() && tokens_[token].kind == Token::Kind::Word; }

std::string Text::spelling(size_t first, size_t end) const {
  std::string text;
  for (size_t i = first, last = first; i < end; ++i) {
    const Token& token = tokens_[i];
    if (i > first && is_inside(token, tokens_[last])) continue;
    if (i > first && token.starts_line) text += '\n';
    if (i > first && token.column > end_column(tokens_[last])) text += ' ';
    text += token.text;
    last = i;
  }
  return text;
}

size_t Text::tokens_before(Point point) const {
  const auto is_before = [&](const Token& token) {
    return std::pair(token.line, token.column) < std::pair(point.line, point.column);
  };
  return std::partition_point(tokens_.begin(), tokens_.end(), is_before) - tokens_.begin();
}

bool Text::is_prose(Point point) const {
  const Token* string = nullptr;
  int braces = 0;
  int code_ends = 1;
  for (size_t i = tokens_before({point.line, 1}), end = tokens_before(point); i < end; ++i) {
    const Token& token = tokens_[i];
    code_ends = std::max(code_ends, end_column(token));
    if (string != nullptr) braces += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
    const bool is_open = token.text.size() == 1 || !token.text.ends_with('"');
    if (token.kind == Token::Kind::String && (is_open || point.column < end_column(token))) string = &token;
  }
  if (string != nullptr) return braces == 0;
  const std::u32string characters = utf8::utf8to32(line(point.line));
  return std::cmp_less(characters.find(U"//", code_ends - 1), point.column - 1);
}

const Token* Text::first_token_on(int number) const {
  const size_t first = tokens_before({number, 1});
  return first < tokens_.size() && tokens_[first].line == number ? &tokens_[first] : nullptr;
}

int Text::code_line(int number) const {
  const size_t count = tokens_before({number + 1, 1});
  return count == 0 ? 0 : tokens_[count - 1].line;
}

Lines Text::block_at(int number) const {
  const Token* head = first_token_on(number);
  if (head == nullptr) return {number, number};
  for (int above = number - 1; above > 0 && is_closer(head->text); --above) {
    if (const Token* token = first_token_on(above); token != nullptr && token->column <= head->column) head = token;
  }
  Lines block{head->line, number};
  for (int below = number + 1; below <= line_count(); ++below) {
    const Token* token = first_token_on(below);
    if (token == nullptr) continue;
    if (token->column < head->column || (token->column == head->column && !is_closer(token->text))) break;
    block.last = below;
  }
  return block;
}

}  // namespace kr::editor
