#include "language/operators/rewriter.hpp"

#include "base/text.hpp"
#include "language/syntax/parser.hpp"

namespace kr::operators {
namespace {

using syntax::Expr;
using syntax::ExprPtr;
using Is = Shape::Form;

LabelType label_type_of(const Expr& value, const Shape& shape) {
  if (value.kind == Expr::Kind::String || shape.form == Is::Name) return LabelType::Text;
  return shape.form == Is::Uid ? LabelType::Uid : LabelType::Number;
}

}  // namespace

bool is_call_of(const Expr& expr, std::string_view name) {
  return expr.kind == Expr::Kind::Call && expr.operands[0]->kind == Expr::Kind::Name && expr.operands[0]->text == name;
}

Kind& Rewriter::kind_in(const Expr& expr) {
  const Expr& word = is_call_of(expr, syntax::kObjectForm) ? *expr.operands[1] : expr;
  if (&word == &expr && expr.kind != Expr::Kind::Name) refuse("type", "expected a kind, such as Secret", expr.span);
  return catalogue_.kind({word.text, word.span});
}

std::string Rewriter::name_in(Expr& literal, bool is_created) {
  Pattern pattern{&kind_in(literal), literal.span, {}, {}, is_created};
  std::vector<std::string> values;
  for (size_t i = 2; i < literal.operands.size(); ++i) {
    ExprPtr& part = literal.operands[i];
    if (i % 2 == 0) {
      pattern.pieces.push_back(part->text);
      continue;
    }
    const Shape shape = rewrite(part);
    if (shape.form != Is::Plain && shape.form != Is::Name)
      refuse("type", "only a number or an object's name can be part of a name", part->span, "add .name");
    pattern.holes.push_back(shape.kind);
    values.push_back(quoter_.put(part));
  }
  const std::string whole = join(pattern.pieces, "-");
  if (whole.empty() || whole.find('*') < whole.size() - (is_created && whole != "*" ? 1 : 0))
    refuse("bad-value", "this is no name", literal.span, "only 'create' takes a name that ends in *, as generateName");
  return fmt::format("{}({})", catalogue_.add_pattern(std::move(pattern)), join(values));
}

std::string Rewriter::code_of(ExprPtr& expr, Is wanted, Kind** kind) {
  const Shape shape = rewrite(expr);
  if (shape.form != wanted)
    refuse("type", wanted == Is::List ? "expected a list of objects" : "expected an object", expr->span);
  if (kind != nullptr) *kind = shape.kind;
  return quoter_.put(expr);
}

ExprPtr Rewriter::label_value(const syntax::Name& key, ExprPtr value) {
  const Shape shape = rewrite(value);
  if (shape.form != Is::Label) catalogue_.add_label(key, label_type_of(*value, shape));
  spell(value, {Is::Label});
  if (shape.form == Is::Name) replace(value, fmt::format("{}.texts[{}]", shape.kind->api(), quoter_.put(value)));
  return value;
}

Arguments Rewriter::arguments_of(Expr& call, size_t first) {
  Arguments arguments;
  for (size_t i = first; i < call.operands.size(); ++i) {
    Expr& argument = *call.operands[i];
    if (is_call_of(argument, syntax::kNamedForm)) {
      const syntax::Name name{argument.operands[1]->text, argument.span};
      catalogue_.mentioned.insert(name.text);
      arguments.named.emplace_back(name, std::move(argument.operands[2]));
    } else if (argument.kind == Expr::Kind::Struct && argument.operands[0]->text == "labels") {
      for (size_t label = 0; label < argument.names.size(); ++label) {
        const syntax::Name& key = argument.names[label];
        arguments.labels.emplace_back(key, label_value(key, std::move(argument.operands[label + 1])));
      }
    } else {
      refuse("type", "expected 'field: value' or labels{key: value}", argument.span);
    }
  }
  return arguments;
}

std::string Rewriter::selection(const Kind& kind, const std::string& all, const Arguments& arguments) {
  std::vector<std::string> tests;
  for (const auto& [name, written] : arguments.named) {
    ExprPtr value = written;
    if (name.text != "owner")
      refuse("unknown-name", fmt::format("list has no '{}'", name.text), name.span, "it takes owner: and labels{...}");
    tests.push_back(fmt::format("{0}[n$].owner == {1}.uid && {1}.present", all, code_of(value, Is::Object)));
  }
  for (const auto& [key, value] : arguments.labels)
    tests.push_back(fmt::format("{}[n$].labels.{} == {}", all, key.text, quoter_.put(value)));
  if (tests.empty()) return all;
  return fmt::format("[n$: {0}.Name] {{ if {1} {{ {2}[n$] }} else {{ {0}.Object{{}} }} }}", kind.api(),
                     join(tests, " && "), all);
}

Shape Rewriter::call(ExprPtr& expr) {
  if (is_call_of(*expr, syntax::kObjectForm)) {
    Kind& kind = kind_in(*expr);
    replace(expr, fmt::format("{}.object({})", kind.api(), name_in(*expr, false)));
    return {Is::Object, &kind};
  }
  if (is_call_of(*expr, "list") && expr->operands.size() > 1) {
    Kind& kind = kind_in(*expr->operands[1]);
    replace(expr, selection(kind, kind.api() + ".all()", arguments_of(*expr, 2)));
    return {Is::List, &kind};
  }
  if (is_call_of(*expr, syntax::kNamedForm)) refuse("syntax", "only a request takes named arguments", expr->span);
  Expr& callee = *expr->operands[0];
  if (moves_code_) catalogue_.pin(callee);
  if (callee.kind == Expr::Kind::Member) {
    const Shape receiver = rewrite(callee.operands[0]);
    if (receiver.form == Is::List && callee.text == "len") {
      replace(expr, fmt::format("count n$: {}.Name {{ {}[n$].present }}", receiver.kind->api(),
                                quoter_.put(callee.operands[0])));
      return {};
    }
  }
  Shape last;
  for (size_t i = 1; i < expr->operands.size(); ++i) last = rewrite(expr->operands[i]);
  return is_call_of(*expr, "old") ? last : Shape{};
}

Shape Rewriter::member(ExprPtr& expr) {
  const Shape base = rewrite(expr->operands[0]);
  const std::string field = expr->text;
  catalogue_.mentioned.insert(field);
  if (expr->operands[0]->text == "status") catalogue_.mentioned.insert("status_" + field);
  if (base.form == Is::Labels) return {Is::Label};
  if (base.form != Is::Object) return {};
  if (field == "metadata") {
    expr = std::move(expr->operands[0]);
    return base;
  }
  if (field == "deletionTimestamp")
    refuse("unknown-name", "times are not kept", expr->span, "did you mean 'deleting'?");
  if (field == "name") return {Is::Name, base.kind};
  if (field == "uid" || field == "owner") return {Is::Uid};
  return {field == "labels" ? Is::Labels : field == "finalizers" ? Is::Finalizers : Is::Plain};
}

// Names, labels and finalizers are written as text, and kept as values of enums.
void Rewriter::spell(ExprPtr& text, const Shape& like) {
  if (text->kind != Expr::Kind::String) return;
  const syntax::Name word{text->text, text->span};
  if (like.form == Is::Name) replace(text, catalogue_.enumerator(like.kind->api() + ".Name", word));
  if (like.form == Is::Label) replace(text, catalogue_.text(word));
  if (like.form == Is::Finalizers) replace(text, catalogue_.finalizer(word));
}

void Rewriter::chain(Expr& expr) {
  const bool may_skip = is_one_of(expr.names[0].text, {"&&", "||", "implies"});
  std::vector<Shape> shapes{rewrite(expr.operands[0])};
  conditions_ += may_skip ? 1 : 0;
  for (size_t i = 1; i < expr.operands.size(); ++i) shapes.push_back(rewrite(expr.operands[i]));
  conditions_ -= may_skip ? 1 : 0;
  for (const size_t side : {0, 1}) {
    ExprPtr& operand = expr.operands[side];
    if (shapes[1 - side].form == Is::Label && shapes[side].form != Is::Label && operand->kind != Expr::Kind::None) {
      const Expr& label = *expr.operands[1 - side];
      catalogue_.add_label_if_given({label.text, label.span}, label_type_of(*operand, shapes[side]));
    }
    spell(operand, shapes[1 - side]);
    if (shapes[side].form == Is::Name && shapes[1 - side].form == Is::Label)
      replace(operand, fmt::format("{}.texts[{}]", shapes[side].kind->api(), quoter_.put(operand)));
  }
}

Shape Rewriter::rewrite(syntax::TypePtr& type) {
  if (!type) return {};
  Kind* kind = type->kind == syntax::Type::Kind::Named ? catalogue_.declared(type->first->text) : nullptr;
  if (moves_code_) type = catalogue_.pinned(std::move(type));
  if (kind == nullptr || kind->is_built_in) return {type->first && type->first->text == "Uid" ? Is::Uid : Is::Plain};
  replace(type->first, kind->api() + ".Object");
  return {Is::Object, kind};
}

std::string Rewriter::bind(syntax::Binders& binders, bool quantifies) {
  std::string present = "true";
  for (auto& [name, type] : binders) {
    const bool is_among = type && type->first && is_call_of(*type->first, syntax::kAmongForm);
    if (is_among && !quantifies) refuse("syntax", "only a quantifier or a loop ranges over a list", type->span);
    Shape shape = is_among ? Shape{Is::Object} : rewrite(type);
    std::string code;
    if (shape.form == Is::Object && quantifies) {
      const std::string list =
          is_among ? code_of(type->first->operands[1], Is::List, &shape.kind) : shape.kind->api() + ".all()";
      replace(type->first, shape.kind->api() + ".Name");
      code = fmt::format("{}[{}]", list, name.text);
      present += fmt::format(" && {}.present", code);
    }
    scope_.push_back({name.text, shape, code});
  }
  return present;
}

void Rewriter::quantifier(Expr& expr) {
  const size_t outer = scope_.size();
  const std::string present = bind(expr.binders, expr.kind == Expr::Kind::Quantifier);
  ExprPtr& body = expr.operands[0];
  ++quantifiers_;
  rewrite(body);
  --quantifiers_;
  scope_.resize(outer);
  if (present == "true") return;
  const char* form = expr.text == "forall" ? "{} implies {}"
                     : expr.text == "sum"  ? "if {} {{ {} }} else {{ 0 }}"
                                           : "{} && {}";
  replace(body, fmt::format(fmt::runtime(form), present, quoter_.put(body)));
}

Shape Rewriter::rewrite(ExprPtr& expr) {
  if (!expr) return {};
  if (const std::optional<Shape> shape = intercept(expr)) return *shape;
  switch (expr->kind) {
    case Expr::Kind::Name: {
      const auto found = std::find_if(scope_.rbegin(), scope_.rend(),
                                      [&](const Variable& variable) { return variable.name == expr->text; });
      if (found == scope_.rend()) {
        catalogue_.mentioned.insert(expr->text);
        if (moves_code_) catalogue_.pin(*expr);
        return {};
      }
      note_use(*found);
      if (!found->code.empty()) replace(expr, found->code);
      return found->shape;
    }
    case Expr::Kind::Call: return call(expr);
    case Expr::Kind::Member: return member(expr);
    case Expr::Kind::Chain: chain(*expr); return {};
    case Expr::Kind::Quantifier:
    case Expr::Kind::Comprehension: quantifier(*expr); return {};
    default: break;
  }
  Shape last;
  for (ExprPtr& operand : expr->operands) last = rewrite(operand);
  return expr->kind == Expr::Kind::If ? last : Shape{};
}

void Rewriter::rewrite(syntax::Sentence& sentence) {
  ++quantifiers_;
  for (syntax::Phrase& phrase : sentence) rewrite(phrase.value);
  --quantifiers_;
}

void Rewriter::rewrite(syntax::Statement& statement) {
  if (intercept(statement)) return;
  rewrite(statement.target);
  const Shape declared = rewrite(statement.type);
  const Shape value = rewrite(statement.value);
  rewrite(statement.sentence);
  const size_t outer = scope_.size();
  const std::string present = bind(statement.binders, true);
  rewrite(statement.body);
  rewrite(statement.otherwise);
  scope_.resize(outer);
  if (present != "true")
    statement.body = quoter_.block(statement.span, fmt::format("if {} {{ {} }}", present, quoter_.put(statement.body)));
  if (statement.kind == syntax::Statement::Kind::Let || statement.kind == syntax::Statement::Kind::Var)
    scope_.push_back({statement.name.text, statement.value ? value : declared});
}

void Rewriter::rewrite(syntax::Block& block) {
  const size_t outer = scope_.size();
  for (syntax::Statement& statement : block) rewrite(statement);
  scope_.resize(outer);
}

// What it declares stays in scope, as for the later steps of a process.
void Rewriter::rewrite(syntax::Step& step) {
  bind(step.parameters, false);
  for (ExprPtr* clause : {&step.guard, &step.after, &step.within}) rewrite(*clause);
  for (syntax::Statement& statement : step.body) rewrite(statement);
}

void Rewriter::rewrite(syntax::Declaration& declaration) {
  const size_t outer = scope_.size();
  rewrite(declaration.type);
  rewrite(declaration.step);
  syntax::PropertyClauses& clauses = declaration.clauses;
  for (ExprPtr* part : {&declaration.value, &clauses.trigger, &clauses.assuming}) rewrite(*part);
  rewrite(clauses.outcome);
  for (std::vector<syntax::Step>& stage : declaration.stages) {
    for (syntax::Step& step : stage) rewrite(step);
  }
  for (syntax::Declaration& member : declaration.members) rewrite(member);
  scope_.resize(outer);
}

void Rewriter::rewrite_rule(ExprPtr& rule) {
  scope_ = {{"self"}, {"oldSelf"}};
  rewrite(rule);
}

void Rewriter::rewrite_goal(const std::string& variable, Kind& kind, ExprPtr& goal) {
  scope_ = {{variable, {Is::Object, &kind}, "live$"}};
  rewrite(goal);
}

}  // namespace kr::operators
