// A recursive-descent parser. Its methods are spread over parser.cpp and the parse_*.cpp files.
#pragma once

#include <deque>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "language/syntax/ast.hpp"
#include "language/syntax/lexer.hpp"

namespace kr::syntax {

// A call of one of the forms that ast.hpp names, with its first operand.
ExprPtr form(const char* name, const Span& span, ExprPtr first);

class Parser {
 public:
  explicit Parser(const std::shared_ptr<const SourceFile>& file);
  Parser(std::string_view text, const Span& start);
  // Of a template, or of code that the program makes. `text` has the comments, if there are any.
  Parser(std::deque<Token> tokens, std::string_view text, const Span& start);

  std::vector<Declaration> whole_file();
  ExprPtr whole_expression();
  Block block();

  std::vector<OperatorDeclaration> operators;  // Those that whole_file has met.

 private:
  // One level of nesting, for as long as it lives. As in Go, `Name {` in a header opens the block, not a struct.
  class Nested {
   public:
    Nested(Parser& parser, bool in_header);
    explicit Nested(Parser& parser) : Nested(parser, parser.in_header_) {}
    ~Nested();
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    Parser& parser_;
    int depth_;
    bool in_header_;
  };

  // parser.cpp
  const Token& peek(size_t ahead = 0);
  Token take();
  bool at(std::string_view text, size_t ahead = 0);
  bool at(Token::Kind kind, size_t ahead = 0);
  bool at_on_this_line(std::string_view text);
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view what, const std::vector<std::string>& words = {});
  [[nodiscard]] Span span_of(const Token& token) const;
  void deepen();
  Name name();
  Name member_name() { return at("exists") ? word() : name(); }
  Name word();
  bool at_line_end(size_t ahead = 0);
  void end_line();
  bool more_lines();
  bool more_items(std::string_view closer, bool first);
  std::string string();
  Sentence sentence();
  void add_phrases(const Token& token, Sentence& phrases);

  // parse_expression.cpp
  ExprPtr expression();
  ExprPtr header_expression();
  ExprPtr braced_expression();
  ExprPtr formula();
  void awaited(Expr& temporal);
  ExprPtr chain(size_t level);
  ExprPtr unary();
  ExprPtr postfix();
  ExprPtr primary();
  ExprPtr word_expression();
  ExprPtr if_expression();
  ExprPtr bracketed();
  void operands_until(std::string_view closer, Expr& into);
  void fields_of(Expr& literal);
  TypePtr type();
  TypePtr unsuffixed_type();
  Binders binders();
  Binders binders_between(std::string_view opener, std::string_view closer);

  // parse_statement.cpp
  Statement statement();
  void local(Statement& statement);
  void conditional(Statement& statement);
  void assignment_or_call(Statement& statement);
  void clauses(Step& step);
  bool at_step();
  void process_body(Declaration& process);

  // parse_declaration.cpp
  Declaration declaration(bool in_actor);
  Declaration::Kind declaration_kind(bool in_actor);
  Declaration field(Declaration result);
  void declaration_rest(Declaration& declaration);
  void variable(Declaration& declaration);
  void fields(Declaration& declaration);
  void watch(Declaration& declaration);
  void property(Declaration& declaration);
  void rate(Declaration& declaration);

  // parse_operator.cpp
  bool operator_declaration();
  void resource(OperatorDeclaration& resource);
  void user(OperatorDeclaration& user);
  void reconciler(OperatorDeclaration& reconciler);
  std::vector<Name> names();
  ExprPtr argument();
  ExprPtr object(ExprPtr kind);
  TypePtr among();

  std::string_view text_;
  std::shared_ptr<const SourceFile> file_;
  Lexer lexer_;
  std::deque<Token> ahead_;
  int depth_ = 0;
  bool in_header_ = false;
  bool in_liveness_ = false;
  bool in_reconciler_ = false;
  bool in_template_ = false;
  std::optional<std::vector<Token>> recording_;  // While it is set, gets each token that is taken.
};

}  // namespace kr::syntax
