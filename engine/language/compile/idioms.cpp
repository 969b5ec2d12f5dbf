#include "language/compile/idioms.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::compile {
namespace {

using Form = syntax::Expr::Kind;

bool same_path(const syntax::Expr& a, const syntax::Expr& b) {
  const bool plain = a.kind == Form::Name || a.kind == Form::Member || a.kind == Form::Index ||
                     a.kind == Form::Integer || a.kind == Form::Boolean || a.kind == Form::Duration ||
                     a.kind == Form::None || a.kind == Form::Unary;
  return plain && a.kind == b.kind && a.text == b.text && a.number == b.number &&
         std::ranges::equal(a.operands, b.operands, [](const auto& x, const auto& y) { return same_path(*x, *y); });
}

}  // namespace

std::optional<Accumulation> accumulation(const syntax::Statement& statement, bool value_is_builtin) {
  const syntax::Expr& value = *statement.value;
  if (statement.name.text != "=") return Accumulation{statement.name.text == "+=" ? Op::Add : Op::Sub, &value};
  static const std::map<std::string, Op> operators{{"+", Op::Add},  {"-", Op::Sub},   {"||", Op::Or},
                                                   {"&&", Op::And}, {"min", Op::Min}, {"max", Op::Max}};
  const size_t first = value_is_builtin ? 1 : 0;
  if ((!value_is_builtin && value.kind != Form::Chain) || value.operands.size() != first + 2) return {};
  const auto found = operators.find(value_is_builtin ? value.operands[0]->text : value.names[0].text);
  if (found == operators.end() || !same_path(*statement.target, *value.operands[first])) return {};
  return Accumulation{found->second, value.operands[first + 1].get()};
}

const syntax::Expr* sample_of(const syntax::Type& type) {
  const syntax::Expr& written = *type.first;
  return written.kind == Form::Call && written.operands[0]->text == "typeof" ? written.operands.at(1).get() : nullptr;
}

bool is_builtin(const syntax::Expr& callee, const Symbols& symbols, const Symbol& user) {
  static const std::set<std::string> builtins{"min", "max", "old", "unused", "running"};
  if (callee.kind != Form::Name || !builtins.contains(callee.text)) return false;
  const Symbol* symbol = symbols.find(callee.text, user);
  return symbol == nullptr || symbol->kind() != Declared::Func;
}

void refuse_missing_input(const Symbol& input) {
  refuse("missing-input", fmt::format("nothing supplies the input '{}'", input.name()), input.span(),
         "the Kubernetes library needs manifests: name them on the command line or in a scenario");
}

void identify(core::Action& action, const StepName& name, const std::vector<std::string>& words, size_t of_actor,
              size_t of_owner) {
  const auto own = words.begin() + static_cast<Int>(of_actor);
  const auto given = words.begin() + static_cast<Int>(of_owner);
  const auto listed = [](auto first, auto last, const char* brackets) {
    return first == last ? "" : brackets[0] + join({first, last}) + brackets[1];
  };
  action.actor = name.actor + listed(words.begin(), own, "[]");
  action.id =
      action.actor + "." + name.owner + listed(own, given, "[]") + name.suffix + listed(given, words.end(), "()");
  action.subject = join({own, words.end()});
}

std::string standby_catches_up(const Symbol& watch) {
  return "the API server that would refill its " + watch.name() + " after a restart catches up";
}

std::string full_history(const Symbol& watch) {
  return watch.full_name() + " has more versions pending than its history holds";
}

Int stage_named(const syntax::Declaration& process, const syntax::Name& name) {
  std::vector<std::string> names;
  for (size_t stage = 0; stage < process.stages.size(); ++stage) {
    for (const syntax::Step& step : process.stages[stage]) {
      if (step.name.text == name.text) return static_cast<Int>(stage) + 1;
      names.push_back(step.name.text);
    }
  }
  refuse("unknown-name", fmt::format("this process has no step '{}'", name.text), name.span,
         suggest_or_list(name.text, names, "steps"));
}

bool is_lost(const Symbol* member) {
  return !member->declaration->durable &&
         (member->kind() == Declared::Var || member->kind() == Declared::Process || member->kind() == Declared::Watch);
}

bool has_something_to_lose(const Symbol* symbol) {
  return symbol->kind() == Declared::Controller && !symbol->declaration->durable &&
         std::ranges::any_of(symbol->in_order, is_lost);
}

}  // namespace kr::compile
