// Rewrites what a model says of objects into plain code, and knows which kind each variable is of.
#pragma once

#include "language/operators/catalogue.hpp"

namespace kr::operators {

// What an expression is, as far as objects go.
struct Shape {
  enum class Form : std::uint8_t { Plain, Object, List, Name, Uid, Labels, Label, Finalizers };
  Form form = Form::Plain;
  Kind* kind = nullptr;
};

// The arguments of a request that follow its first.
struct Arguments {
  std::vector<std::pair<syntax::Name, syntax::ExprPtr>> named;
  std::vector<std::pair<syntax::Name, syntax::ExprPtr>> labels;
};

bool is_call_of(const syntax::Expr& expr, std::string_view name);

class Rewriter {
 public:
  // `moves_code`: what it rewrites goes into one of the templates' actors.
  Rewriter(Catalogue& catalogue, bool moves_code)
      : catalogue_(catalogue), quoter_(catalogue.quoter), moves_code_(moves_code) {}
  virtual ~Rewriter() = default;
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;

  void rewrite(syntax::Declaration& declaration);
  void rewrite_rule(syntax::ExprPtr& rule);
  // Its variable is the object `live$`.
  void rewrite_goal(const std::string& variable, Kind& kind, syntax::ExprPtr& goal);

 protected:
  struct Variable {
    std::string name;
    Shape shape{};
    std::string code{};  // What it is rewritten to, if anything.
  };

  // Each may take over an expression or a statement, which is otherwise rewritten as it is outside a reconciler.
  virtual std::optional<Shape> intercept(syntax::ExprPtr& /*expr*/) { return {}; }
  virtual bool intercept(syntax::Statement& /*statement*/) { return false; }
  virtual void note_use(const Variable& /*variable*/) {}

  Shape rewrite(syntax::ExprPtr& expr);
  void rewrite(syntax::Block& block);
  void rewrite(syntax::Statement& statement);
  // Declares the variables. Returns the condition that those that range over a list are in it, or "true".
  std::string bind(syntax::Binders& binders, bool quantifies);
  Shape rewrite(syntax::TypePtr& type);

  // The code for the name in `Kind "name"`, which is none if no object can have it.
  std::string name_in(syntax::Expr& literal, bool is_created);
  Kind& kind_in(const syntax::Expr& expr);
  Arguments arguments_of(syntax::Expr& call, size_t first);
  // Code for those among `all` that a list's arguments select.
  std::string selection(const Kind& kind, const std::string& all, const Arguments& arguments);
  std::string code_of(syntax::ExprPtr& expr, Shape::Form wanted, Kind** kind = nullptr);
  void replace(syntax::ExprPtr& expr, const std::string& code) { expr = quoter_.expression(expr->span, code); }

  Catalogue& catalogue_;
  Quoter& quoter_;
  std::vector<Variable> scope_;
  int conditions_ = 0;   // How many of the enclosing expressions may skip this one,
  int quantifiers_ = 0;  // and how many repeat it.

 private:
  Shape call(syntax::ExprPtr& expr);
  Shape member(syntax::ExprPtr& expr);
  void chain(syntax::Expr& expr);
  void spell(syntax::ExprPtr& text, const Shape& like);
  void quantifier(syntax::Expr& expr);
  syntax::ExprPtr label_value(const syntax::Name& key, syntax::ExprPtr value);
  void rewrite(syntax::Step& step);
  void rewrite(syntax::Sentence& sentence);

  bool moves_code_;
};

}  // namespace kr::operators
