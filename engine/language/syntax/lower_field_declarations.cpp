// Declarations and statements, and the locals that they bring into scope.
#include <algorithm>
#include <utility>

#include "language/syntax/field_lowering.hpp"

namespace kr::syntax {

FieldLowering::Scope::~Scope() {
  for (auto& names = lowering_.declared_; names.size() > outer_; names.pop_back())
    lowering_.locals_[names.back()].pop_back();
}

void FieldLowering::declare(const std::string& name, Typing typing) {
  locals_[name].push_back({std::move(typing)});
  declared_.push_back(name);
}

void FieldLowering::bind(const Binders& binders) {
  for (size_t i = 0; i < binders.size(); ++i) declare(binders[i].name.text, {sorts_.of(type_of(binders, i), from_)});
}

FieldLowering::Local* FieldLowering::local(const Expr& expr) {
  const auto found = expr.kind == Expr::Kind::Name ? locals_.find(expr.text) : locals_.end();
  return found == locals_.end() || found->second.empty() ? nullptr : &found->second.back();
}

// From a copy, since the declaration may be of another file, or not yet be lowered. A cycle finds it empty.
const FieldLowering::Summary& FieldLowering::summary(const Entity& entity) {
  constexpr int kDeepestSummary = 16;
  const auto [entry, is_new] = summaries_->try_emplace(&entity);
  if (!is_new || depth_ == kDeepestSummary) return entry->second;
  FieldLowering inner(fields_, entity.home);
  inner.summaries_ = summaries_;
  inner.depth_ = depth_ + 1;
  Declaration copy = *entity.declaration;
  if (entity.home.actor != nullptr) inner.bind(entity.home.actor->declaration->indices);
  inner.bind(copy.step.parameters);
  Summary found{inner.expression(copy.value).sort};
  if (entity.is(Declaration::Kind::Func)) inner.block(copy.step.body);
  for (const Binder& parameter : copy.step.parameters)
    found.uses.push_back(inner.locals_[parameter.name.text].back().use);
  return entry->second = std::move(found);
}

void FieldLowering::declaration(Declaration& declaration) {
  using enum Declaration::Kind;
  const Scope scope(*this);
  if (declaration.kind >= Invariant) return property(declaration);
  if (declaration.kind == Controller || declaration.kind == Environment || declaration.kind == Extend ||
      (from_.actor == nullptr && !declaration.replaces_in.text.empty()))
    return actor(declaration);
  if (declaration.kind == Action || declaration.kind == Process || declaration.kind == Init)
    return behaviour(declaration);
  bind(declaration.step.parameters);
  expression(declaration.value);
  sentence(declaration.sentence);
  step(declaration.step);
}

void FieldLowering::actor(Declaration& declaration) {
  const Name& name = declaration.replaces ? declaration.replaces_in : declaration.name;
  const Entity* actor = sorts_.find(name.text, from_);
  if (actor == nullptr || !actor->is_actor()) return;
  from_.actor = actor;
  bind(actor->declaration->indices);
  refuse_kinds(actor->declaration->indices);
  if (declaration.replaces) this->declaration(declaration);
  for (Declaration& member : declaration.members) this->declaration(member);
  from_.actor = nullptr;
}

// A step can be about an object that is gone, so only the kinds of its arguments are tested.
void FieldLowering::behaviour(Declaration& declaration) {
  const auto enter = [&](Step& each, const Binders& indices) {
    bind(indices);
    ExprPtr test = kinds_of(indices);
    bind(each.parameters);
    test = joined(std::move(test), "&&", kinds_of(each.parameters));
    step(each);
    each.guard = joined(std::move(test), "&&", std::move(each.guard));
  };
  enter(declaration.step, declaration.indices);
  for (std::vector<Step>& stage : declaration.stages) {
    for (Step& alternative : stage) {
      const Scope scope(*this);
      enter(alternative, {});
    }
  }
}

void FieldLowering::property(Declaration& declaration) {
  const Binders& parameters = declaration.step.parameters;
  PropertyClauses& clauses = declaration.clauses;
  expression(declaration.step.guard);
  bind(parameters);
  expression(declaration.value);
  if (declaration.kind == Declaration::Kind::Reachable || clauses.counts_steps) {
    restrict_some(declaration.value, parameters);
  } else if (declaration.kind == Declaration::Kind::Rate) {
    refuse_kinds(parameters);
  } else {
    restrict_all(declaration.value, parameters);
  }
  for (ExprPtr* clause :
       {&clauses.trigger, &clauses.blame, &clauses.assuming, &clauses.most, &clauses.window, &clauses.weight})
    expression(*clause);
  if (clauses.trigger) restrict_some(clauses.trigger, parameters);
  sentence(clauses.outcome);
}

// The locals of its body stay in scope, as those at the start of a process must.
void FieldLowering::step(Step& step) {
  for (ExprPtr* clause : {&step.guard, &step.after, &step.within}) expression(*clause);
  for (Statement& each : step.body) statement(each);
}

void FieldLowering::block(Block& block) {
  const Scope scope(*this);
  for (Statement& each : block) statement(each);
}

void FieldLowering::statement(Statement& statement) {
  expression(statement.target);
  Typing value = expression(statement.value);
  sentence(statement.sentence);
  block(statement.otherwise);
  if (statement.kind == Statement::Kind::Let || statement.kind == Statement::Kind::Var) {
    if (statement.type) value.sort = sorts_.of(*statement.type, from_);
    return declare(statement.name.text, std::move(value));
  }
  const Scope scope(*this);
  bind(statement.binders);
  block(statement.body);
  if (ExprPtr test = kinds_of(statement.binders)) {
    Statement tested{.kind = Statement::Kind::If, .span = statement.span, .value = std::move(test)};
    tested.body = std::exchange(statement.body, {});
    statement.body.push_back(std::move(tested));
  }
}

void FieldLowering::sentence(Sentence& sentence) {
  only_shown_ = true;
  for (Phrase& phrase : sentence) expression(phrase.value);
  only_shown_ = false;
}

namespace {

void lower_file(const Fields& fields, File& file) {
  FieldLowering lowering(fields, {file.in_library});
  for (Declaration& declaration : file.declarations) lowering.declaration(declaration);
}

bool may_use_fields(const File& file) {
  return !file.in_library || std::ranges::any_of(file.declarations, [](const Declaration& declaration) {
    return declaration.kind == Declaration::Kind::Func && field_path(declaration.name.text);
  });
}

}  // namespace

void lower_fields(Program& program) {
  if (std::ranges::none_of(program.files, may_use_fields)) return;
  const Fields fields{Sorts(program)};
  for (File& file : program.files) {
    if (may_use_fields(file)) lower_file(fields, file);
  }
}

void lower_fields(const Program& program, File& file) {
  Sorts sorts(program);
  sorts.add(file);
  lower_file(Fields(std::move(sorts)), file);
}

}  // namespace kr::syntax
