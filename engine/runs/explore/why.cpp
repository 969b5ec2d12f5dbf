// A compiled guard has lost its wording. So the model is compiled once more, with each step in question unguarded and
// beginning with a `say` of its guard's conjuncts: there they see the same names, and have the same values.
#include "runs/explore/why.hpp"

#include <fmt/core.h>

#include "check/trace/narrate.hpp"
#include "runs/explore/spelling.hpp"
#include "runs/replay/obstacle.hpp"

namespace kr::explore {
namespace {

void split_into(syntax::Sentence& phrases, syntax::ExprPtr condition) {
  if (condition->kind != syntax::Expr::Kind::Chain || condition->names[0].text != "&&")
    return phrases.push_back({"", std::move(condition)});
  for (syntax::ExprPtr& operand : condition->operands) split_into(phrases, std::move(operand));
}

// The variables that decide a condition are told as they are for a property.
std::string grounds(const core::Model& model, core::Expr condition, const core::State& state) {
  if (model.pool.is_constant(condition)) return "in every state";
  const std::string sentence = trace::outcome(model, {.condition = condition}, {.states = {state}});
  const size_t list = sentence.find(", ") + 2;
  return "since " + sentence.substr(list, sentence.size() - list - 1);
}

Explanation explain_enabled(const Walk& walk, const Walk::Choice& choice) {
  if (std::string hindrance = walk.hindrance(choice); !hindrance.empty()) return {"is enabled, but " + hindrance};
  std::string verdict = "can be taken now";
  if (choice.ready_in > 0) verdict = "is enabled, but must wait another " + format_duration(choice.ready_in);
  if (choice.due_in < kUnbounded)
    verdict += choice.due_in == 0 ? ", and is due" : ", and is due within " + format_duration(choice.due_in);
  return {verdict};
}

class Guards {
 public:
  Guards(const Design& design, const std::vector<int>& actions) : program_(design.copy_of_program()) {
    for (const int action : actions) sites_.push_back(design.model().actions[action].span);
    for (syntax::File& file : program_.files) {
      for (syntax::Declaration& declaration : file.declarations) open_up(declaration, {});
    }
    if (!opened_.empty()) model_ = design.compile(program_);
  }

  // None if the action has no guard of its own.
  [[nodiscard]] std::vector<std::string> reasons(int index, const core::State& state) const {
    if (opened_.empty()) return {};
    const core::Action& action = model_.actions[index];
    const auto step =
        std::ranges::find_if(opened_, [&](const Opened& each) { return same_site(each.site, action.span); });
    if (step == opened_.end() || action.says.empty()) return {};
    const core::Sentence& values = action.says[0].sentence;
    const core::Evaluator value_of = core::evaluator(model_.pool, state);
    std::map<std::string, std::string> arguments;
    for (size_t i = 0; i < step->arguments; ++i)
      arguments[(*step->phrases)[i].value->text] = format_sentence(model_, {values[i]}, value_of);
    std::vector<std::string> reasons;
    for (size_t i = step->arguments; i < values.size(); ++i) {
      if (value_of(values[i].fails) != 0) continue;
      const syntax::Expr& written = *(*step->phrases)[i].value;
      const core::Expr value = values[i].cells.back();
      const bool is_wait = step->waits && i + 1 == values.size();
      if (is_wait && value_of(value) >= kUnbounded)
        reasons.push_back(fmt::format("its wait, {}, is unbounded", spell(written, arguments)));
      if (!is_wait && value_of(value) == 0)
        reasons.push_back(fmt::format("{} is false {}", spell(written, arguments), grounds(model_, value, state)));
    }
    return reasons;
  }

 private:
  // Its phrases are the arguments, then the conjuncts, and then its wait if it has one.
  struct Opened {
    Span site;
    const syntax::Sentence* phrases;
    size_t arguments;
    bool waits;
  };

  void open_up(syntax::Declaration& declaration, std::vector<std::string> arguments) {
    using enum syntax::Declaration::Kind;
    for (const syntax::Binder& binder : declaration.indices) arguments.push_back(binder.name.text);
    for (syntax::Declaration& member : declaration.members) open_up(member, arguments);
    if (declaration.kind != Action && declaration.kind != Process) return;
    open_up(declaration.step, arguments);
    for (const syntax::Binder& binder : declaration.step.parameters) arguments.push_back(binder.name.text);
    for (std::vector<syntax::Step>& stage : declaration.stages) {
      for (syntax::Step& step : stage) open_up(step, arguments);
    }
  }

  void open_up(syntax::Step& step, std::vector<std::string> arguments) {
    const Span& site = step.name.span;
    if (std::ranges::none_of(sites_, [&](const Span& wanted) { return same_site(wanted, site); })) return;
    if (!step.guard && !step.after) return;
    for (const syntax::Binder& binder : step.parameters) arguments.push_back(binder.name.text);
    syntax::Statement say{.kind = syntax::Statement::Kind::Say, .span = site};
    for (std::string& argument : arguments) say.sentence.push_back({"", parse_typed_expression(std::move(argument))});
    const bool waits = step.after != nullptr;
    if (step.guard) split_into(say.sentence, std::move(step.guard));
    if (waits) say.sentence.push_back({"", std::move(step.after)});
    opened_.push_back({site, &step.body.insert(step.body.begin(), std::move(say))->sentence, arguments.size(), waits});
  }

  syntax::Program program_;
  std::vector<Span> sites_;
  std::vector<Opened> opened_;
  core::Model model_;
};

}  // namespace

std::vector<Explanation> explain(const Design& design, const Walk& walk, const std::vector<int>& actions) {
  const core::Model& model = design.model();
  std::vector<int> held_by_guard;
  std::ranges::copy_if(actions, std::back_inserter(held_by_guard), [&](int action) {
    return walk.choice(action) == nullptr && !replay::process_elsewhere(model, model.actions[action], walk.state());
  });
  const Guards guards(design, held_by_guard);
  std::vector<Explanation> explanations;
  for (const int action : actions) {
    if (const Walk::Choice* choice = walk.choice(action)) {
      explanations.push_back(explain_enabled(walk, *choice));
      continue;
    }
    Explanation& explanation = explanations.emplace_back(Explanation{"is not enabled"});
    if (std::ranges::count(held_by_guard, action) > 0) explanation.reasons = guards.reasons(action, walk.state());
    if (explanation.reasons.empty()) explanation.reasons = {replay::why_disabled(model, action, walk.state())};
  }
  return explanations;
}

}  // namespace kr::explore
