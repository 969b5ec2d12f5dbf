#include "language/syntax/visit.hpp"

#include <type_traits>

namespace kr::syntax {
namespace {

template <class Text>
class Visitor {
 public:
  template <class Part>
  using Held = std::conditional_t<std::is_const_v<Text>, const Part, Part>;

  explicit Visitor(const std::function<void(Word, Text&)>& visit) : visit_(visit) {}

  void see(Held<Declaration>& declaration) {
    mark(declaration.kind);
    visit_(Word::Name, declaration.name.text);
    Held<PropertyClauses>& clauses = declaration.clauses;
    all(declaration.type, declaration.value, declaration.named, declaration.history, declaration.indices,
        declaration.step, declaration.stages, declaration.members, clauses.assuming, clauses.most, clauses.window,
        clauses.weight);
    if (!std::is_const_v<Text>) all(declaration.sentence, clauses.trigger, clauses.blame, clauses.outcome);
  }

 private:
  void mark(auto value) {
    std::string text = std::to_string(static_cast<std::int64_t>(value));
    visit_(Word::Fixed, text);
  }

  void all(auto&... parts) { (see(parts), ...); }

  template <class Part>
  void see(const std::unique_ptr<Part>& part) {
    mark(part != nullptr);
    if (part) see(*part);
  }

  void see(auto& parts) requires requires { parts.size(); }
  {
    mark(parts.size());
    for (auto& part : parts) see(part);
  }

  void see(Held<Binder>& binder) {
    visit_(Word::Name, binder.name.text);
    see(binder.type);
  }

  void see(Held<Phrase>& phrase) { see(phrase.value); }

  void see(Held<Type>& type) {
    mark(type.kind);
    all(type.first, type.last, type.index, type.element);
  }

  void see(Held<Step>& step) { all(step.parameters, step.guard, step.after, step.within, step.body); }

  void see(Held<Expr>& expr) {
    mark(expr.kind);
    mark(expr.number);
    visit_(expr.kind == Expr::Kind::Name     ? Word::Name
           : expr.kind == Expr::Kind::Member ? Word::Member
                                             : Word::Fixed,
           expr.text);
    for (Held<Name>& name : expr.names) {
      if (expr.kind != Expr::Kind::Temporal)
        visit_(expr.kind == Expr::Kind::Struct ? Word::Member : Word::Fixed, name.text);
    }
    all(expr.binders, expr.operands);
  }

  void see(Held<Statement>& statement) {
    mark(statement.kind);
    visit_(statement.kind == Statement::Kind::Assign ? Word::Fixed : Word::Name, statement.name.text);
    all(statement.type, statement.target, statement.value, statement.binders, statement.body, statement.otherwise);
    if (!std::is_const_v<Text>) see(statement.sentence);
  }

  const std::function<void(Word, Text&)>& visit_;
};

}  // namespace

void visit_words(const Declaration& declaration, const std::function<void(Word, const std::string&)>& visit) {
  Visitor<const std::string>(visit).see(declaration);
}

void edit_words(Declaration& declaration, const std::function<void(Word, std::string&)>& edit) {
  Visitor<std::string>(edit).see(declaration);
}

}  // namespace kr::syntax
