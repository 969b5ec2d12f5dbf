// Small sizes first; then a proof for each invariant that they do not refute; then larger sizes for what is left.
#include "proof/any_size/any_size.hpp"

#include <fmt/core.h>

#include "check/agenda.hpp"
#include "check/smt/guarded.hpp"
#include "proof/any_size/induction.hpp"
#include "proof/any_size/small_sizes.hpp"

namespace kr::any_size {
namespace {

using check::PropertyResult;
using check::Verdict;

constexpr Millis kPatience = 20'000;

// All that belongs to one of Z3's contexts, which is of no use once it has been interrupted.
class Workshop {
 public:
  Workshop(const syntax::Program& program, const Settings& settings, std::vector<core::Model> specimens, bool timed)
      : system(program, settings) {
    if (timed) system.add_clocks();
    for (core::Model& model : specimens) instances_.emplace_back(system, std::move(model));
  }

  System system;

  [[nodiscard]] const Symbol& property(const std::string& name) const {
    return **std::ranges::find_if(system.translator.symbols.all(), [&](const Symbol* symbol) {
      return symbol->is_property() && symbol->name() == name;
    });
  }

  Induction induction(const std::string& invariant, bool rich, Budget& budget) {
    if (!mined_.contains(rich)) {
      Vocabulary vocabulary(system, rich);
      Clauses clauses(vocabulary.size());
      for (Instance& instance : instances_) {
        for (const Row& row : vocabulary.sample(instance, budget)) clauses.require(row);
      }
      mined_.try_emplace(rich, std::move(vocabulary), std::move(clauses));
    }
    const auto& [vocabulary, clauses] = mined_.at(rich);
    return {system, property(invariant), vocabulary, clauses, budget};
  }

  // That the encoding agrees with the core form. It must be without clocks.
  void confirm(const std::vector<const Symbol*>& invariants, Budget& budget) {
    if (!steps_confirmed_) instances_.front().confirm_steps(budget);
    steps_confirmed_ = true;
    for (const Symbol* invariant : invariants)
      instances_.front().confirm_invariant(property(invariant->name()), budget);
  }

 private:
  std::deque<Instance> instances_;
  std::map<bool, std::pair<Vocabulary, Clauses>> mined_;
  bool steps_confirmed_ = false;
};

class Prover {
 public:
  Prover(const syntax::Program& program, const Settings& settings, const core::Family& family,
         const check::Options& options, Budget& budget, smt::Certificate* certificate)
      : program_(program),
        settings_(settings),
        budget_(budget),
        certificate_(certificate),
        sizes_(program, family, options, budget, result_) {
    for (const core::Property* property : check::select_properties(sizes_.own_model, options.properties)) {
      if (property->kind != core::PropertyKind::Invariant)
        refuse_construct("a property that is not an invariant", property->span);
      result_.properties.push_back({property->name, property->kind});
    }
  }

  check::Result run() {
    try {
      decide();
    } catch (const Stopped& stopped) {
      result_.stopped = stopped.what();
    } catch (const std::bad_alloc&) {
      result_.stopped = "the system refused it more memory";
    }
    for (PropertyResult* property : open()) {
      if (property->note.empty()) property->note = "the proof was cut short: " + result_.stopped;
    }
    sizes_.mark_vacuous();
    result_.assumptions = sizes_.assumptions();
    for (const PropertyResult& property : result_.properties) {
      for (const std::string& setting : property.rests_on) {
        if (std::ranges::count(result_.assumptions, setting) == 0) result_.assumptions.push_back(setting);
      }
    }
    if (result_.error) result_.properties.clear();
    return std::move(result_);
  }

 private:
  std::vector<PropertyResult*> open() {
    std::vector<PropertyResult*> found;
    for (PropertyResult& property : result_.properties) {
      if (property.verdict == Verdict::Inconclusive && !result_.error) found.push_back(&property);
    }
    return found;
  }

  void decide() {
    try {
      prepare();
    } catch (const InputError& refusal) {
      return make_do(refusal);
    }
    sizes_.explore_small();
    std::vector<PropertyResult*> unfinished;
    for (PropertyResult* property : open()) {
      if (!attempt(*property, kPatience)) unfinished.push_back(property);
    }
    sizes_.explore_larger();
    for (const Sizes& sizes : obstacle_sizes_) sizes_.explore(sizes);
    // With a deadline, what is left of it goes to these, now that each invariant has had its turn.
    for (PropertyResult* property : open()) {
      if (!budget_.has_deadline() || std::ranges::count(unfinished, property) == 0) continue;
      property->note.clear();
      attempt(*property, std::nullopt);
    }
  }

  // A violation stands without the encoding, and is of more use than the refusal.
  void make_do(const InputError& refusal) {
    if (sizes_.vary_plainly()) sizes_.explore_small();
    sizes_.explore(sizes_.own);
    if (open().size() == result_.properties.size()) throw InputError(refusal.diagnostic());
    for (PropertyResult* property : open()) property->note = refusal.diagnostic().message;
  }

  void prepare() {
    budget_.announce("encoding the model for any size");
    System& system = untimed_.emplace(program_, settings_, sizes_.specimens(), false).system;
    for (const PropertyResult& property : result_.properties)
      system.holds(untimed_->property(property.name), system.state);
    // Which invariants were selected was settled at the model's own size.
    for (const Symbol* symbol : system.translator.symbols.all()) {
      if (symbol->kind() != Declared::Invariant) continue;
      const bool is_asked = !symbol->declaration->optional ||
                            std::ranges::count(result_.properties, symbol->name(), &PropertyResult::name) > 0;
      if (is_asked && system.applies_by_size(*symbol))
        refuse_construct("an invariant whose 'when' depends on a size", symbol->declaration->name.span,
                         "move that condition into the invariant, before an 'implies'");
    }
  }

  // False if it ran out of time.
  bool attempt(PropertyResult& property, std::optional<Millis> time) {
    if (!untimed_) prepare();
    budget_.announce(fmt::format("proving {} {}", property.name, sizes_.scope()));
    std::optional<Budget> share;
    if (time) share.emplace(budget_, time);
    Budget& budget = share ? *share : budget_;
    try {
      for (const bool rich : {false, true}) {
        if (induct(untimed_.value(), property, rich, budget)) return true;
        if (!sizes_.needs_time(property.name)) continue;
        if (!timed_) timed_.emplace(program_, settings_, sizes_.specimens(), true);
        if (induct(*timed_, property, rich, budget)) return true;
      }
    } catch (const Stopped& stopped) {
      budget_.check();
      const std::string patience =
          fmt::format("no proof was found in {}; --timeout allows more", format_duration(kPatience));
      if (!property.obstacle) property.note = budget.exhausted() ? patience : stopped.what();
      untimed_.reset();
      timed_.reset();
      return !budget.exhausted();
    } catch (const core::Overflow&) {
      property.note = "its numbers grow too large";
    }
    return true;
  }

  bool induct(Workshop& shop, PropertyResult& property, bool rich, Budget& budget) {
    const bool timed = !shop.system.clocks.empty();
    smt::Certificate obligations;
    std::optional<check::Proof> proof =
        smt::guarded(shop.system.logic.context, budget, [&]() -> std::optional<check::Proof> {
          Induction induction = shop.induction(property.name, rich, budget);
          if (!induction.search()) {
            if (rich && !timed) explain(property, induction.obstacle(), shop.system);
            return {};
          }
          check::Proof found = induction.conclude(obligations);
          untimed_.value().confirm(induction.invariants_used(), budget);
          return found;
        });
    if (!proof) return false;
    proof->scope = sizes_.scope();
    property = {.name = property.name,
                .kind = property.kind,
                .verdict = Verdict::Holds,
                .certified = true,
                .proof = std::move(proof)};
    if (timed) property.rests_on = sizes_.timing_parameters();
    if (certificate_ != nullptr) certificate_->append(obligations);
    return true;
  }

  void explain(PropertyResult& property, const std::optional<Obstacle>& obstacle, System& system) {
    property.note = "Z3 could not tell whether it is inductive";
    if (!obstacle) return;
    const bool at_start = obstacle->step == system.steps.data();
    const std::string harm = obstacle->fails ? "may have an error" : "may break it";
    property.note = fmt::format("{} {}, {}", obstacle->step->declared, harm,
                                at_start ? "at some size" : "from a state that no lemma rules out");
    if (sizes_.needs_time(property.name)) property.note += "; it may rest on timing, but clocks gave no proof either";
    const Sizes& sizes = obstacle->state.sizes;
    obstacle_sizes_.push_back(sizes);
    std::optional<core::Model> model = at_start ? std::nullopt : sizes_.compile(sizes);
    if (!model) return;
    Instance instance(system, std::move(*model));
    if (instance.structure.sizes != sizes) return;
    property.obstacle = instance.narrate(obstacle->state, obstacle->pool, *obstacle->step, obstacle->arguments);
    property.obstacle->outcome =
        fmt::format("{}, the step {}.", sizes.empty() ? "From there" : "With " + sizes_.describe(sizes), harm);
  }

  const syntax::Program& program_;
  const Settings& settings_;
  Budget& budget_;
  smt::Certificate* certificate_;
  check::Result result_;
  SmallSizes sizes_;
  std::optional<Workshop> untimed_;
  std::optional<Workshop> timed_;
  std::vector<Sizes> obstacle_sizes_;
};

}  // namespace

check::Result prove(const syntax::Program& program, const Settings& settings, const core::Family& family,
                    const check::Options& options, Budget& budget, smt::Certificate* certificate) {
  return Prover(program, settings, family, options, budget, certificate).run();
}

}  // namespace kr::any_size
