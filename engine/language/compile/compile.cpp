#include "language/compile/compile.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "language/compile/initial_states.hpp"
#include "language/compile/process.hpp"
#include "language/compile/properties.hpp"
#include "language/compile/restarts.hpp"
#include "language/compile/watch.hpp"

namespace kr::compile {
namespace {

void require_known(const std::string& name, const Span& span, const Symbols& symbols) {
  std::vector<std::string> names;
  for (const Symbol* symbol : symbols.all()) {
    if (symbol->kind() == Declared::Param) names.push_back(symbol->name());
  }
  if (std::ranges::find(names, name) != names.end()) return;
  refuse("unknown-parameter", fmt::format("the model has no parameter '{}'", name), span,
         suggest_or_list(name, names, "parameters"));
}

class Compiler {
 public:
  Compiler(core::Model& model, const Symbols& symbols, const Settings& settings, const Inputs& inputs,
           const Variation& variation)
      : model_(model),
        symbols_(symbols),
        machine_(model, variation.widest_state),
        elaborator_(machine_, symbols, settings, inputs, variation) {}

  void run() {
    allocate_state();
    for (Watch& watch : watches_) watch.prepare();
    builder_.after_every_step = [&] { std::ranges::for_each(watches_, &Watch::record_history); };
    model_.initial = {machine_.start()};
    for (Symbol* symbol : symbols_.all()) build(*symbol);
    if (restarts_) restarts_->build();
    builder_.hold_back_idle_actions();
    for (const Symbol* symbol : symbols_.all()) {
      if (symbol->is_property()) model_.properties.push_back(build_property(elaborator_, *symbol));
    }
    start_caches();
    machine_.twins.resolve(model_, machine_.types);
  }

 private:
  // Members are named first, since slots are named after them.
  void allocate_state() {
    for (Symbol* symbol : symbols_.all()) {
      if (symbol->kind() == Declared::Symmetric) elaborator_.resolve(*symbol);
    }
    for (const Symbol* symbol : symbols_.all()) {
      if (symbol->declaration->named) elaborator_.name_members(*symbol);
    }
    for (Symbol* symbol : symbols_.all()) elaborator_.resolve(*symbol);
    for (Symbol* symbol : symbols_.all()) {
      if (symbol->kind() == Declared::Process) processes_.try_emplace(symbol, elaborator_, builder_, *symbol);
    }
    for (const Symbol* symbol : elaborator_.watches) watches_.emplace_back(elaborator_, builder_, *symbol);
    if (symbols_.restarts() != nullptr) restarts_.emplace(elaborator_, builder_, symbols_, processes_, watches_);
    elaborator_.state_complete = true;
  }

  void start_caches() {
    for (core::State& state : model_.initial) {
      if (model_.unknowns.empty()) {
        for (const Watch& watch : watches_) watch.start_equal(state);
        continue;
      }
      Cells cells;
      for (const Int value : state) cells.push_back(model_.pool.constant(value));
      for (const auto& [slot, value] : machine_.open_start()) cells[slot] = value;
      for (const Watch& watch : watches_) watch.start_equal(cells);
      std::vector<core::Update>& open = model_.open_starts.emplace_back();
      for (int slot = 0; slot < std::ssize(cells); ++slot) {
        state[slot] = model_.pool.range(cells[slot]).lo;
        if (!model_.pool.is_constant(cells[slot])) open.push_back({slot, cells[slot]});
      }
    }
  }

  void build(Symbol& symbol) {
    const syntax::Step& step = symbol.declaration->step;
    switch (symbol.kind()) {
      case Declared::Func: return elaborator_.check_function(symbol);
      case Declared::Action:
        return builder_.build({.owner = symbol, .step = step, .fairness = fairness_of(symbol, step)});
      case Declared::Process: return processes_.at(&symbol).build();
      case Declared::Watch:
        return std::ranges::find(watches_, &symbol, [](const Watch& watch) { return &watch.symbol(); })->build();
      case Declared::Assume: return assume(symbol);
      case Declared::Init: model_.initial = apply_init(builder_, machine_, symbol, model_.initial); return;
      default: return;
    }
  }

  void assume(const Symbol& symbol) {
    if (!model_.unknowns.empty()) return;
    const Elaborator::Activation activation(elaborator_, symbol);
    const core::Sentence sentence = elaborator_.sentence(symbol.declaration->sentence);
    const syntax::ExprPtr& when = symbol.declaration->step.guard;
    if (when && elaborator_.constant(*when, machine_.types.basic(Kind::Bool)).scalar() == kFalse) return;
    model_.assumptions.push_back(format_sentence(model_, sentence, core::evaluator(model_.pool, machine_.start())));
  }

  core::Model& model_;
  const Symbols& symbols_;
  Machine machine_;
  Elaborator elaborator_;
  ActionBuilder builder_{elaborator_};
  std::map<const Symbol*, Process> processes_;
  std::deque<Watch> watches_;
  std::optional<Restarts> restarts_;
};

}  // namespace

void check_settings(const syntax::Program& program, const Settings& settings, const Inputs& inputs) {
  if (settings.empty()) return;
  const Symbols symbols(program);
  for (const auto& [name, setting] : settings) require_known(name, setting.span, symbols);
  const Variation variation;
  core::Model model;
  Machine machine(model, variation.widest_state);
  Elaborator elaborator(machine, symbols, settings, inputs, variation);
  for (Symbol* symbol : symbols.all()) {
    if (symbol->kind() != Declared::Param || !settings.contains(symbol->name())) continue;
    try {
      elaborator.resolve(*symbol);
    } catch (const InputError& error) {
      if (error.diagnostic().code != "too-large") throw;
      Settings others = settings;
      others.erase(symbol->name());
      return check_settings(program, others, inputs);
    }
  }
}

core::Model compile(const syntax::Program& program, const Settings& settings, const Inputs& inputs,
                    const Variation& variation) {
  const Symbols symbols(program);
  Settings all = variation.settings;
  all.insert(settings.begin(), settings.end());
  for (const auto& [name, setting] : all) require_known(name, setting.span, symbols);
  for (const std::string& name : variation.unknowns) require_known(name, {}, symbols);
  core::Model model;
  model.unknowns.resize(variation.unknowns.size());
  Compiler(model, symbols, all, inputs, variation).run();
  return model;
}

}  // namespace kr::compile
