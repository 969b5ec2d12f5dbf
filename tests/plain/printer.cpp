#include "plain/printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace plain {
namespace {

using fmt::format;

// Only the parentheses that the grammar needs are printed, so the parser's precedences are under test too.
enum Tightness { Anything, Implication, Disjunction, Conjunction, Comparison, Term, Factor, Prefix, Atom };

struct Spelling {
  const char* text;
  int tightness;
};

Spelling spelling_of(Op op) {
  switch (op) {
    case Op::If: return {"if", Anything};
    case Op::Implies: return {"implies", Implication};
    case Op::Or: return {"||", Disjunction};
    case Op::And: return {"&&", Conjunction};
    case Op::Equal: return {"==", Comparison};
    case Op::Unequal: return {"!=", Comparison};
    case Op::Less: return {"<", Comparison};
    case Op::AtMost: return {"<=", Comparison};
    case Op::Greater: return {">", Comparison};
    case Op::AtLeast: return {">=", Comparison};
    case Op::In: return {"in", Comparison};
    case Op::Add: return {"+", Term};
    case Op::Subtract: return {"-", Term};
    case Op::Multiply: return {"*", Factor};
    case Op::Divide: return {"/", Factor};
    case Op::Remainder: return {"%", Factor};
    case Op::Not: return {"!", Prefix};
    case Op::Negate: return {"-", Prefix};
    case Op::Old: return {"old", Atom};
    case Op::Min: return {"min", Atom};
    case Op::Max: return {"max", Atom};
    case Op::Forall: return {"forall", Atom};
    case Op::Exists: return {"exists", Atom};
    case Op::Count: return {"count", Atom};
    case Op::Sum: return {"sum", Atom};
    default: return {"", Atom};
  }
}

template <typename Item, typename Show>
std::string listed(const std::vector<Item>& items, Show show, std::size_t first = 0) {
  std::string text;
  for (std::size_t i = first; i < items.size(); ++i) text += (i == first ? "" : ", ") + show(items[i]);
  return text;
}

std::string type_text(const Type& type) {
  if (!type->name.empty()) return type->name;
  switch (type->kind) {
    case Kind::Bool: return "bool";
    case Kind::Range: return format("{}..{}", type->low, type->high);
    case Kind::Optional: return type_text(type->element) + "?";
    case Kind::Array: return format("[{}]{}", type_text(type->index), type_text(type->element));
    default: throw std::logic_error("this type needs a name");
  }
}

std::string binders(const std::vector<Symbol>& symbols) {
  return listed(symbols, [](const Symbol& symbol) { return format("{}: {}", symbol->name, type_text(symbol->type)); });
}

std::string enclosed(char open, const std::vector<Symbol>& symbols, char close) {
  return symbols.empty() ? "" : format("{}{}{}", open, binders(symbols), close);
}

const char* strength(const Action& action) { return action.strong ? "strong " : ""; }

const char* keyword_of(Claim claim) {
  switch (claim) {
    case Claim::Invariant: return "invariant";
    case Claim::Reachable: return "reachable";
    case Claim::Rate: return "rate";
    default: return "liveness";
  }
}

class Printer {
 public:
  explicit Printer(const Model& model) : model_(model) {}

  std::string print() {
    for (const Type& type : model_.types) declare(type);
    declare_variables("");
    for (const Function& function : model_.functions) declare(*function);
    for (const Actor& actor : model_.actors) declare(actor);
    for (const Property& property : model_.properties) declare(property);
    return text_;
  }

 private:
  void line(const std::string& text) { text_ += format("{:{}}{}\n", "", 2 * depth_, text); }

  void open(const std::string& header) {
    line(header + " {");
    ++depth_;
  }

  void close() {
    --depth_;
    line("}");
  }

  [[nodiscard]] std::string show(const Expr& expr, int needed = Anything) const {
    const bool negative = expr.op == Op::Literal && expr.number < 0 && expr.number != kNone;
    const int tightness = negative ? Prefix : spelling_of(expr.op).tightness;
    return tightness < needed ? format("({})", spell(expr)) : spell(expr);
  }

  // Where the context gives the type, an enum value goes without its type's name.
  [[nodiscard]] std::string in_context(const Expr& expr, int needed = Anything) const {
    const bool bare = expr.op == Op::Literal && expr.type->kind == Kind::Enum;
    return bare ? print_value(expr.type, expr.number) : show(expr, needed);
  }

  [[nodiscard]] std::string arguments(const Expr& expr, std::size_t first = 0) const {
    return listed(
        expr.operands, [this](const Expr& operand) { return in_context(operand); }, first);
  }

  [[nodiscard]] std::string spell_name(const Expr& expr) const {
    const SymbolData& symbol = *expr.symbols.front();
    const bool inside = actor_ != nullptr && actor_->name == symbol.actor;
    if (expr.operands.empty()) {
      return symbol.actor.empty() || inside ? symbol.name : format("{}.{}", symbol.actor, symbol.name);
    }
    const Expr& instance = expr.operands.front();
    if (inside && instance.op == Op::Name && instance.symbols == actor_->index) return symbol.name;
    return format("{}[{}].{}", symbol.actor, show(instance), symbol.name);
  }

  [[nodiscard]] std::string spell_record(const Expr& expr) const {
    std::vector<std::string> fields;
    for (const Expr& value : expr.operands) {
      fields.push_back(format("{}: {}", expr.type->labels[fields.size()], in_context(value)));
    }
    return format("{}{{{}}}", expr.type->name, fmt::join(fields, ", "));
  }

  [[nodiscard]] std::string spell(const Expr& expr) const {
    const auto [word, tightness] = spelling_of(expr.op);
    const std::vector<Expr>& parts = expr.operands;
    switch (expr.op) {
      case Op::Literal:
        return (expr.type->kind == Kind::Enum ? expr.type->name + "." : "") + print_value(expr.type, expr.number);
      case Op::Name: return spell_name(expr);
      case Op::Index: return format("{}[{}]", show(parts[0]), in_context(parts[1]));
      case Op::Field: return format("{}.{}", show(parts[0]), parts[0].type->labels[expr.number]);
      case Op::Record: return spell_record(expr);
      case Op::Call: return format("{}({})", expr.function->name, arguments(expr));
      case Op::Old:
      case Op::Min:
      case Op::Max: return format("{}({})", word, arguments(expr));
      case Op::If:
        return format("if {} {{ {} }} else {{ {} }}", show(parts[0], Implication), show(parts[1]), show(parts[2]));
      case Op::Not:
      case Op::Negate: return word + show(parts[0], Atom);
      case Op::In: return format("{} in {{{}}}", show(parts[0], Term), arguments(expr, 1));
      case Op::Forall:
      case Op::Exists:
      case Op::Count:
      case Op::Sum: return format("{} {} {{ {} }}", word, binders(expr.symbols), show(parts[0]));
      case Op::Implies: return format("{} implies {}", show(parts[0], Disjunction), show(parts[1], Implication));
      default: {
        const int left = tightness == Comparison ? Term : tightness;
        return format("{} {} {}", show(parts[0], left), word, in_context(parts[1], tightness + 1));
      }
    }
  }

  void write(const Block& block) {
    for (const Statement& statement : block) write(statement);
  }

  void write(const std::string& header, const Block& block) {
    open(header);
    write(block);
    close();
  }

  void write_if(const Statement& statement) {
    open("if " + show(statement.operands[0], Implication));
    write(statement.body);
    if (!statement.otherwise.empty()) {
      --depth_;
      open("} else");
      write(statement.otherwise);
    }
    close();
  }

  void write(const Statement& statement) {
    const std::vector<Expr>& parts = statement.operands;
    switch (statement.what) {
      case Do::Let: return line(format("let {} = {}", statement.symbol->name, show(parts[0])));
      case Do::Var: return line(format("var {} = {}", binders({statement.symbol}), in_context(parts[0])));
      case Do::Assign: return line(format("{} = {}", show(parts[0]), in_context(parts[1])));
      case Do::Increase: return line(format("{} += {}", show(parts[0]), show(parts[1])));
      case Do::Decrease: return line(format("{} -= {}", show(parts[0]), show(parts[1])));
      case Do::If: return write_if(statement);
      case Do::For: return write("for " + binders({statement.symbol}), statement.body);
      case Do::Call: return line(show(parts[0]));
      case Do::Return: return line(parts.empty() ? "return" : "return " + in_context(parts[0]));
      case Do::Stop: return line("stop");
      case Do::Limit: return line("limit \"out of scope\"");
    }
  }

  [[nodiscard]] std::string clause(const char* word, const std::optional<Expr>& expr) const {
    return expr ? format(" {} {}", word, show(*expr, Implication)) : "";
  }

  [[nodiscard]] std::string signature(const Action& action) const {
    return enclosed('(', action.parameters, ')') + clause("when", action.guard) + clause("after", action.after) +
           clause("within", action.within);
  }

  void declare(const Type& type) {
    if (type->kind == Kind::Symmetric) {
      line(format("symmetric {}[{}]", type->name, type->high + 1));
    } else if (type->kind == Kind::Enum) {
      line(format("enum {} {{ {} }}", type->name, fmt::join(type->labels, ", ")));
    } else if (type->kind == Kind::Range) {
      line(format("type {} = {}..{}", type->name, type->low, type->high));
    } else {
      open("struct " + type->name);
      for (std::size_t i = 0; i < type->fields.size(); ++i) {
        line(format("{}: {}", type->labels[i], type_text(type->fields[i])));
      }
      close();
    }
  }

  void declare_variables(const std::string& actor, const std::vector<Watch>& watches = {}) {
    for (const Symbol& variable : model_.variables) {
      const auto caches_it = [&](const Watch& watch) { return watch.cache == variable; };
      if (variable->actor != actor || std::any_of(watches.begin(), watches.end(), caches_it)) continue;
      const std::string fill =
          variable->fill ? " = " + print_value(leaves_of(variable->type).front(), *variable->fill) : "";
      line(format("var {}{}", binders({variable}), fill));
    }
  }

  void declare(const FunctionData& function) {
    const std::string result = function.result ? ": " + type_text(function.result) : "";
    write(format("func {}({}){}", function.name, binders(function.parameters), result), function.body);
  }

  void declare(const Actor& actor) {
    actor_ = &actor;
    open(format("{} {}{}", actor.environment ? "environment" : "controller", actor.name,
                enclosed('[', actor.index, ']')));
    declare_variables(actor.name, actor.watches);
    for (const Watch& watch : actor.watches) {
      line(format("watch {} = {}{}", watch.cache->name, show(watch.source), clause("within", watch.within)));
    }
    for (const Action& action : actor.actions) {
      write(format("{}action {}{}", strength(action), action.name, signature(action)), action.body);
    }
    for (const Process& process : actor.processes) {
      open(format("process {}{}{}", process.start.name, enclosed('[', process.index, ']'), signature(process.start)));
      write(process.start.body);
      for (const Action& step : process.steps) {
        write(format("{}step {}{}", strength(step), step.name, signature(step)), step.body);
      }
      close();
    }
    close();
    actor_ = nullptr;
  }

  [[nodiscard]] std::string counted(const Property& rate) const {
    if (rate.action.empty()) return format("steps {{ {} }}", show(rate.condition));
    if (rate.parameters.empty()) return rate.action;
    return format("{}({})", rate.action, listed(rate.parameters, [](const Symbol& symbol) { return symbol->name; }));
  }

  [[nodiscard]] std::string formula(const Property& property) const {
    const std::string condition = show(property.condition, Implication);
    const std::string trigger = property.trigger ? show(*property.trigger, Implication) : "";
    switch (property.claim) {
      case Claim::Eventually: return "eventually " + condition;
      case Claim::AlwaysEventually: return "always eventually " + condition;
      case Claim::EventuallyAlways: return "eventually always " + condition;
      case Claim::LeadsTo: return format("{} leadsto {}", trigger, condition);
      case Claim::Deadline: return format("{} leadsto {} within {}s", trigger, condition, property.allowed);
      case Claim::Rate: return format("{} <= {} per {}s", counted(property), property.allowed, property.window);
      default: return show(property.condition);
    }
  }

  void declare(const Property& property) {
    open(format("{} {}{}", keyword_of(property.claim), property.name, enclosed('(', property.parameters, ')')));
    const std::string body = formula(property);
    line(property.quantified.empty() ? body : format("forall {} {{ {} }}", binders(property.quantified), body));
    if (property.assumption) line("assuming " + show(*property.assumption));
    close();
  }

  const Model& model_;
  const Actor* actor_ = nullptr;
  std::string text_;
  int depth_ = 0;
};

}  // namespace

std::string print(const Model& model) { return Printer(model).print(); }

std::string print_value(const Type& type, Number value) {
  if (value == kNone) return "none";
  switch (type->kind) {
    case Kind::Bool: return value != 0 ? "true" : "false";
    case Kind::Duration: return value == kForever ? "unbounded" : format("{}s", value);
    case Kind::Enum: return type->labels.at(value);
    case Kind::Optional: return print_value(type->element, value);
    case Kind::Symmetric: {
      std::string prefix = type->name;
      for (char& letter : prefix) letter = static_cast<char>(std::tolower(letter));
      return format("{}-{}", prefix, value + 1);
    }
    default: return std::to_string(value);
  }
}

}  // namespace plain
