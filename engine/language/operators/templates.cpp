#include "language/operators/templates.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <span>

#include "language/syntax/parser.hpp"
#include "language/syntax/walk.hpp"

namespace kr::operators {
namespace {

using syntax::Token;
using Tokens = std::deque<Token>;

Tokens tokens_of(std::string_view text, const Span& start) {
  syntax::Lexer lexer(text, start, true);
  Tokens tokens;
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) tokens.push_back(token);
  return tokens;
}

Tokens placed(Tokens tokens, int line, int column) {
  for (Token& token : tokens) std::tie(token.line, token.column) = std::pair(line, column);
  return tokens;
}

class Filler {
 public:
  using Blanks = std::map<std::string, std::string>;

  Filler(const Lists& lists, Span file) : lists_(lists), file_(std::move(file)) {}

  void add(Tokens::const_iterator next, const Tokens::const_iterator& end, const Blanks& blanks) {
    while (next != end) {
      if (next->text == "each") {
        next = repeat(next, end, blanks);
      } else {
        add(*next++, blanks);
      }
    }
  }

  Tokens output;

 private:
  void add(const Token& token, const Blanks& blanks) {
    if (token.text.find('$') == std::string_view::npos) return output.push_back(token);
    std::string& text = texts_.emplace_back(token.text);
    for (const auto& [blank, word] : blanks) boost::replace_all(text, blank, word);
    Tokens filled = placed(tokens_of(text, file_), token.line, token.column);
    filled.front().starts_line = token.starts_line;
    output.insert(output.end(), filled.begin(), filled.end());
  }

  // Returns what follows the closing brace.
  Tokens::const_iterator repeat(const Tokens::const_iterator& each, const Tokens::const_iterator& end,
                                const Blanks& blanks) {
    const auto open = std::find_if(each, end, [](const Token& token) { return token.text == "{"; });
    auto close = open;
    for (int depth = 0; close != end; ++close) {
      if (close->text == "{") ++depth;
      if (close->text == "}" && --depth == 0) break;
    }
    if (close == end || open - each < 4) refuse("syntax", "this 'each' is not complete", {file_.file, each->line, 1});
    const auto list = lists_.find(std::string(open[-1].text));
    for (const Row& row : list == lists_.end() ? std::vector<Row>() : list->second) {
      Blanks inner = blanks;
      bool fits = true;
      for (size_t column = 0; each + 2 * std::ssize(row) + 2 == open && column < row.size(); ++column) {
        const std::string word(each[1 + 2 * static_cast<int>(column)].text);
        fits = fits && (word[0] == '$' ? inner.emplace(word, row[column]).first->second : word) == row[column];
      }
      const size_t first = output.size();
      if (fits) add(open + 1, close, inner);
      if (first < output.size()) output[first].starts_line = true;
    }
    return close + 1;
  }

  const Lists& lists_;
  Span file_;
  std::deque<std::string> texts_;
};

syntax::Parser parser_of(const Span& span, const std::string& code) {
  return {placed(tokens_of(code, span), span.line, span.column), {}, span};
}

}  // namespace

syntax::File fill_in(const std::shared_ptr<const SourceFile>& source, const Lists& lists) {
  const Span start{source, 1, 1};
  const Tokens written = tokens_of(source->text, start);
  Filler filler(lists, start);
  filler.add(written.begin(), written.end(), {});
  syntax::Parser parser(std::move(filler.output), source->text, start);
  return {source, true, parser.whole_file(), std::move(parser.operators)};
}

std::string Quoter::put(syntax::ExprPtr expr) {
  return expressions_.emplace(next_word(), std::move(expr)).first->first;
}
std::string Quoter::put(syntax::TypePtr type) { return types_.emplace(next_word(), std::move(type)).first->first; }
std::string Quoter::put(syntax::Block statements) {
  return blocks_.emplace(next_word(), std::move(statements)).first->first + "()";
}

void Quoter::fill(auto& syntax) {
  const auto fill_expression = [&](syntax::ExprPtr& expr) {
    if (expr->kind == syntax::Expr::Kind::Name && expressions_.contains(expr->text)) expr = expressions_.at(expr->text);
  };
  const auto fill_type = [&](syntax::TypePtr& type) {
    if (type->first && types_.contains(type->first->text)) type = types_.at(type->first->text);
  };
  const auto fill_block = [&](syntax::Block& block) {
    for (syntax::Statement& statement : std::exchange(block, {})) {
      const bool is_call = statement.kind == syntax::Statement::Kind::Call;
      const auto found = is_call ? blocks_.find(statement.target->operands[0]->text) : blocks_.end();
      if (found == blocks_.end()) {
        block.push_back(std::move(statement));
      } else {
        block.insert(block.end(), found->second.begin(), found->second.end());
      }
    }
  };
  syntax::Walk{fill_expression, fill_type, fill_block}.through(syntax);
}

syntax::ExprPtr Quoter::expression(const Span& span, const std::string& code) {
  syntax::ExprPtr expr = parser_of(span, code).whole_expression();
  fill(expr);
  return expr;
}

syntax::Block Quoter::block(const Span& span, const std::string& code) {
  syntax::Block statements = parser_of(span, "{\n" + code + "\n}").block();
  fill(statements);
  return statements;
}

std::vector<syntax::Declaration> Quoter::declarations(const Span& span, const std::string& code) {
  std::vector<syntax::Declaration> all = parser_of(span, code).whole_file();
  for (syntax::Declaration& declaration : all) {
    fill(declaration);
    declaration.is_made = true;
    for (syntax::Declaration& member : declaration.members) member.is_made = true;
  }
  return all;
}

syntax::ExprPtr string_at(const Span& span, std::string text) {
  return std::make_unique<syntax::Expr>(
      syntax::Expr{.kind = syntax::Expr::Kind::String, .span = span, .text = std::move(text)});
}

syntax::Declaration enum_of(const syntax::Name& name, const std::vector<std::string>& values) {
  syntax::Declaration declaration{.kind = syntax::Declaration::Kind::Enum, .name = name, .is_made = true};
  for (const std::string& value : values) declaration.indices.push_back({{value, name.span}, nullptr});
  if (values.empty()) declaration.indices.push_back({{"(none)", name.span}, nullptr});
  return declaration;
}

}  // namespace kr::operators
