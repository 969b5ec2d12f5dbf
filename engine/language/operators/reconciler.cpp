#include "language/operators/reconciler.hpp"

#include "base/text.hpp"
#include "language/syntax/walk.hpp"

namespace kr::operators {
namespace {

using Does = syntax::Statement::Kind;

bool mentions_word(const std::string& code, const std::string& word) {
  return code == word || code.starts_with(word + "[") || code.ends_with("[" + word + "]");
}

}  // namespace

Reconciler::Reconciler(Catalogue& catalogue, std::string name, syntax::OperatorDeclaration declaration)
    : Rewriter(catalogue, true),
      name_(std::move(name)),
      declaration_(std::move(declaration)),
      primary_(catalogue.kind(declaration_.of)) {
  scope_.push_back({"request", {Shape::Form::Name, &primary_}});
  for (const syntax::Declaration& variable : declaration_.memory) scope_.push_back({variable.name.text});
  const Span span = declaration_.name.span;
  const std::string body = lower(declaration_.body);
  std::string forgetting;
  for (const auto& [variable, declared_at, last_used_at] : kept_) {
    forgetting += fmt::format("if position <= {1} || position > {2} {{ var blank: typeof({0}); {0} = blank }}\n",
                              variable, declared_at, last_used_at);
  }
  std::string amnesia;
  std::string learning;
  for (syntax::Declaration& variable : declaration_.memory) {
    rewrite(variable);
    members_.push_back(variable);
    members_.back().name.text += "$before";
    members_.back().is_made = true;
    learning += fmt::format("if {0} != {0}$before {{ {0}$before = {0}; is_in_vain = false }}\n", variable.name.text);
    amnesia += fmt::format("var blank$: typeof({0}){1}; {0} = blank$\n", variable.name.text,
                           variable.value ? " = " + quoter_.put(variable.value) : "");
  }
  std::string delays = "0s";
  for (size_t i = 0; i < delays_.size(); ++i)
    delays = fmt::format("if d == {} {{ {} }} else {{ {} }}", i, delays_[i], delays);
  const std::string code = fmt::format(R"(extend {} {{
    var position: 0..{}
    type Delay = 0..{}
    func delay_of(d: Delay): duration {{ return {} }}
    func run$(from$: int) {{ var seeking$ = from$ != 0; {}; finish(false, false, none) }}
    func forget$() {{ {} }}
    func proceed(from: int) {{ run$(from); forget$() }}
    func lose_memory() {{ position = 0; forget$(); {} }}
    func note_what_it_has_learnt() {{ {} }}
    {}
  }})",
                                       name_, steps_, std::max<size_t>(delays_.size(), 1) - 1, delays, body, forgetting,
                                       amnesia, learning, options());
  std::ranges::move(quoter_.declarations(span, code).at(0).members, std::back_inserter(members_));
}

std::string Reconciler::options() {
  std::map<std::string, std::string> values{
      {"leader_election", "true"}, {"generation_changed", "false"}, {"runs_in", "\"\""}, {"replicas", "1"}};
  const syntax::Expr& given = *declaration_.options;
  for (size_t i = 0; i < given.names.size(); ++i) {
    const auto& [option, span] = given.names[i];
    if (!values.contains(option)) {
      refuse("unknown-name", fmt::format("a reconciler has no option '{}'", option), span,
             suggest_or_list(option, {"replicas", "leader_election", "generation_changed", "runs_in"}, "options"));
    }
    values[option] = quoter_.put(given.operands[i]);
  }
  return fmt::format(
      "const leader_election: bool = {}; const generation_changed: bool = {}\n"
      "const runs_in: string = {}; const is_first_replica = {}",
      values["leader_election"], values["generation_changed"], values["runs_in"], name_ == declaration_.name.text);
}

std::vector<syntax::Declaration> Reconciler::declarations(bool is_alone, bool user_waits_for_rest) {
  if (user_waits_for_rest && polls_ && !is_alone) {
    refuse("type", "the user waits for rest, and this reconciler may never come to rest", declaration_.name.span,
           "it requeues in a model that has variables of its own: leave out 'at rest'");
  }
  const bool only_polls = is_alone && (polls_ || user_waits_for_rest || catalogue_.setup.follows_a_history);
  std::vector<syntax::Declaration> all = quoter_.declarations(
      declaration_.name.span, fmt::format("extend {} {{ const may_doze = {} }}", name_, only_polls));
  std::ranges::move(members_, std::back_inserter(all[0].members));
  std::ranges::move(declaration_.memory, std::back_inserter(all[0].members));
  return all;
}

std::string Reconciler::keep(const std::string& name, const std::string& type) {
  std::string variable = fmt::format("{}${}", name, kept_.size());
  kept_.push_back({variable, steps_, steps_});
  members_.push_back(quoter_.declarations(declaration_.name.span, fmt::format("var {}: {}", variable, type)).at(0));
  return variable;
}

void Reconciler::note_use(const Variable& variable) {
  for (size_t i = 0; i < kept_.size(); ++i) {
    if (!mentions_word(variable.code, kept_[i].name)) continue;
    kept_[i].last_used_at = steps_;
    pending_.push_back(i);
  }
}

std::optional<Shape> Reconciler::intercept(syntax::ExprPtr& expr) {
  if (is_call_of(*expr, syntax::kObjectForm)) {
    refuse("type", "a reconciler knows only the objects that it has read", expr->span, "put this in get(...)");
  }
  const bool is_tried = is_call_of(*expr, syntax::kTryForm);
  if (is_tried && !is_request(*expr->operands[1])) {
    const syntax::Expr& callee = *expr->operands[1]->operands[0];
    refuse("type", fmt::format("'{}' is not a request", callee.text), callee.span,
           suggest_or_list(callee.text, request_names(), "requests"));
  }
  if (!is_tried && !is_request(*expr)) return {};
  if (is_tried) expr = std::move(expr->operands[1]);
  const bool only_looks = !is_tried && (is_call_of(*expr, "get") || is_call_of(*expr, "list"));
  if (quantifiers_ > 0 || (conditions_ > 0 && !only_looks) || is_before_a_step_)
    refuse("syntax", "a request cannot stand here", expr->span, "make it on a line of its own, with 'let'");
  return request(expr, is_tried);
}

std::string Reconciler::ending(syntax::ExprPtr& result) {
  const auto is = [&](const char* name, size_t arguments) {
    return is_call_of(*result, name) && result->operands.size() == arguments + 1;
  };
  if (!result) return "finish(false, false, none)";
  polls_ = polls_ || is("requeue", 0) || is("requeue_after", 1);
  if (is("requeue", 0)) return "finish(false, true, none)";
  if (is("error", 0)) return "finish(true, false, none)";
  if (is("requeue_after", 1)) {
    delays_.push_back(quoter_.put(result->operands[1]));
    return fmt::format("finish(false, false, {})", delays_.size() - 1);
  }
  if (is_call_of(*result, syntax::kTryForm)) result = std::move(result->operands[1]);
  if (!is_request(*result)) {
    refuse("type", "a reconciler cannot return this", result->span,
           "it returns nothing, a request, error(), requeue() or requeue_after(DURATION)");
  }
  request(result, true);
  return "finish(false, false, none)";
}

bool Reconciler::intercept(syntax::Statement& statement) {
  if (statement.kind == Does::Assign) {
    const syntax::Expr* root = statement.target.get();
    while (!root->operands.empty()) root = root->operands[0].get();
    const auto is_its_object = [&](const Variable& each) {
      return each.name == root->text && each.shape.kind != nullptr;
    };
    if (root != statement.target.get() && std::ranges::any_of(scope_, is_its_object))
      refuse("type", "an object is changed by a request", statement.span, "as in update(object, replicas: 2)");
  }
  if (statement.kind != Does::Return) return false;
  statement = quoter_.block(statement.span, fmt::format("if true {{ {}; return }}", ending(statement.value))).at(0);
  return true;
}

void Reconciler::lower_variable(syntax::Statement& statement) {
  const Shape declared = rewrite(statement.type);
  const bool is_a_count = statement.value && statement.value->kind == syntax::Expr::Kind::Integer;
  if (statement.kind == Does::Var && !statement.type && is_a_count)
    refuse("type", "beside requests, a number that changes needs a range", statement.span, "as in var made: 0..3 = 0");
  const Shape shape = statement.value ? rewrite(statement.value) : declared;
  const std::string value = statement.value ? quoter_.put(statement.value) : "";
  const std::string type = statement.type ? quoter_.put(statement.type) : fmt::format("typeof({})", value);
  const std::string variable = keep(statement.name.text, type);
  emit_plain(fmt::format("var first$: {}{}; {} = first$", type, value.empty() ? "" : " = " + value, variable));
  scope_.push_back({statement.name.text, shape, variable});
}

void Reconciler::lower_branch(syntax::Statement& statement) {
  rewrite(statement.value);
  pending_.clear();
  const int before = steps_;
  const std::string then = lower(statement.body);
  const int between = steps_;
  const std::string otherwise = lower(statement.otherwise);
  emit(
      fmt::format("if (!seeking$ && {0}) || (seeking$ && from$ > {1} && from$ <= {2}) {{\n{4}\n}}"
                  " else if !seeking$ || (from$ > {2} && from$ <= {3}) {{\n{5}\n}}",
                  quoter_.put(statement.value), before, between, steps_, then, otherwise));
}

void Reconciler::lower_loop(syntax::Statement& statement) {
  if (statement.binders.size() > 1) refuse("syntax", "a loop around a request has one variable", statement.span);
  auto& [name, type] = statement.binders[0];
  Shape shape;
  std::string list;
  if (type->first && is_call_of(*type->first, syntax::kAmongForm)) {
    shape.form = Shape::Form::Object;
    const std::string listed = code_of(type->first->operands[1], Shape::Form::List, &shape.kind);
    list = keep("list", fmt::format("typeof({})", listed));
    emit_plain(fmt::format("{} = {}", list, listed));
  }
  const std::string range = list.empty() ? quoter_.put(type) : shape.kind->api() + ".Name";
  const std::string index = keep(name.text, range);
  const Variable variable{name.text, shape, list.empty() ? index : fmt::format("{}[{}]", list, index)};
  const size_t outer = kept_.size();
  const int before = steps_;
  // What any round reads is needed until the last request of each.
  std::vector<int> last_uses;
  for (Kept& kept : kept_) last_uses.push_back(std::exchange(kept.last_used_at, -1));
  scope_.push_back(variable);
  const std::string body = lower(statement.body);
  note_use(variable);
  scope_.pop_back();
  for (size_t i = 0; i < outer; ++i) kept_[i].last_used_at = kept_[i].last_used_at < 0 ? last_uses[i] : steps_;
  emit(
      fmt::format("for round${0}: {1} {{\n if !seeking$ || (from$ > {0} && from$ <= {2} && {3} == round${0}) {{\n"
                  "{3} = round${0}\n if seeking$ || {4} {{\n{5}\n}}\n}}\n}}",
                  before, range, steps_, index, list.empty() ? "true" : variable.code + ".present", body));
}

void Reconciler::lower(syntax::Statement& statement) {
  pending_.clear();
  bool has_request = false;
  syntax::Block alone{statement};
  syntax::Walk{[&](syntax::ExprPtr& expr) { has_request = has_request || is_request(*expr); }}.through(alone);
  if (statement.kind == Does::Let || statement.kind == Does::Var) return lower_variable(statement);
  if (has_request && statement.kind == Does::If) return lower_branch(statement);
  if (has_request && statement.kind == Does::For) return lower_loop(statement);
  const bool is_a_request = statement.kind == Does::Call &&
                            (is_request(*statement.target) || is_call_of(*statement.target, syntax::kTryForm));
  rewrite(statement);
  if (!is_a_request) emit_plain(quoter_.put(syntax::Block{statement}));
}

std::string Reconciler::lower(syntax::Block& block) {
  std::string outer_code = std::exchange(code_, {});
  const size_t outer = scope_.size();
  for (syntax::Statement& statement : block) lower(statement);
  scope_.resize(outer);
  return std::exchange(code_, std::move(outer_code));
}

}  // namespace kr::operators
