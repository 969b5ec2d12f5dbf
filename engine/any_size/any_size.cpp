// Small sizes first; then a proof for each invariant that they do not refute; then larger sizes for what is left.
#include "any_size/any_size.hpp"

#include <fmt/core.h>

#include "any_size/induction.hpp"
#include "any_size/small_sizes.hpp"
#include "check/agenda.hpp"
#include "smt/guarded.hpp"

namespace kr::any_size {
namespace {

using check::PropertyResult;
using check::Verdict;

constexpr Millis kPatience = 20'000;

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
    if (result_.error) result_.properties.clear();
    return std::move(result_);
  }

 private:
  // All that belongs to one of Z3's contexts, which is of no use once it has been interrupted.
  struct Workshop {
    System system;
    std::deque<Instance> instances{};
    std::deque<std::pair<Vocabulary, Clauses>> mined{};
    bool steps_confirmed = false;

    Workshop(const syntax::Program& program, const Settings& settings) : system(program, settings) {}
  };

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
    for (PropertyResult* property : open()) attempt(*property);
    sizes_.explore_larger();
    for (const Sizes& sizes : obstacle_sizes_) sizes_.explore(sizes);
  }

  // A violation stands without the encoding, and is of more use than the refusal.
  void make_do(const InputError& refusal) {
    if (sizes_.vary_plainly()) sizes_.explore_small();
    sizes_.explore(sizes_.own);
    if (open().size() == result_.properties.size()) throw InputError(refusal.diagnostic());
    for (PropertyResult* property : open()) property->note = refusal.diagnostic().message;
  }

  const Symbol& symbol_of(const PropertyResult& property) {
    return **std::ranges::find_if(shop_->system.translator.symbols.all(), [&](const Symbol* symbol) {
      return symbol->is_property() && symbol->name() == property.name;
    });
  }

  void prepare() {
    budget_.announce("encoding the model for any size");
    shop_ = std::make_unique<Workshop>(program_, settings_);
    System& system = shop_->system;
    for (const PropertyResult& property : result_.properties) system.holds(symbol_of(property), system.state);
    for (const int members : {2, 3}) {
      if (std::optional<core::Model> model = sizes_.compile(sizes_.all(members)))
        shop_->instances.emplace_back(system, std::move(*model));
    }
    if (shop_->instances.empty()) shop_->instances.emplace_back(system, sizes_.own_model);
  }

  void attempt(PropertyResult& property) {
    if (!shop_) prepare();
    std::optional<Budget> share;
    if (!budget_.has_deadline()) share.emplace(budget_, kPatience);
    Budget& budget = share ? *share : budget_;
    try {
      smt::guarded(shop_->system.logic.context, budget, [&] { return induct(property, budget); });
    } catch (const Stopped& stopped) {
      property = {property.name, property.kind};
      budget_.check();
      property.note = budget.exhausted()
                          ? fmt::format("no proof was found in {}; --timeout allows more", format_duration(kPatience))
                          : stopped.what();
      shop_.reset();
    } catch (const core::Overflow&) {
      property.note = "its numbers grow too large";
    }
    if (property.verdict == Verdict::Holds && certificate_ != nullptr) certificate_->append(obligations_);
  }

  const std::pair<Vocabulary, Clauses>& mined(bool rich, Budget& budget) {
    if (shop_->mined.size() == (rich ? 1U : 0U)) {
      Vocabulary vocabulary(shop_->system, rich);
      Clauses clauses(vocabulary.size());
      for (Instance& instance : shop_->instances) {
        for (const Row& row : vocabulary.sample(instance, budget)) clauses.require(row);
      }
      shop_->mined.emplace_back(std::move(vocabulary), std::move(clauses));
    }
    return shop_->mined[rich ? 1 : 0];
  }

  bool induct(PropertyResult& property, Budget& budget) {
    budget_.announce(fmt::format("proving {} {}", property.name, sizes_.scope()));
    for (const bool rich : {false, true}) {
      const auto& [vocabulary, clauses] = mined(rich, budget);
      Induction induction(shop_->system, symbol_of(property), vocabulary, clauses, budget);
      if (induction.search()) {
        accept(property, induction, budget);
        return true;
      }
      if (rich) explain(property, induction.obstacle());
    }
    return false;
  }

  void accept(PropertyResult& property, Induction& induction, Budget& budget) {
    obligations_ = {};
    check::Proof proof = induction.conclude(obligations_);
    Instance& instance = shop_->instances.front();
    if (!shop_->steps_confirmed) instance.confirm_steps(budget);
    shop_->steps_confirmed = true;
    for (const Symbol* invariant : induction.invariants_used()) instance.confirm_invariant(*invariant, budget);
    proof.scope = sizes_.scope();
    property.proof = std::move(proof);
    property.verdict = Verdict::Holds;
    property.certified = true;
  }

  void explain(PropertyResult& property, const std::optional<Obstacle>& obstacle) {
    property.note = "Z3 could not tell whether it is inductive";
    if (!obstacle) return;
    const bool at_start = obstacle->step == shop_->system.steps.data();
    const std::string harm = obstacle->fails ? "may have an error" : "may break it";
    property.note = at_start ? fmt::format("at some size the start {}", harm)
                             : fmt::format(
                                   "{} {}, from a state that no lemma rules out; if that state is unreachable, "
                                   "add an invariant that says why",
                                   obstacle->step->declared, harm);
    if (sizes_.needs_time(property.name)) property.note += ". It may rest on timing, which --any-size leaves out";
    const Sizes& sizes = obstacle->state.sizes;
    obstacle_sizes_.push_back(sizes);
    std::optional<core::Model> model = at_start ? std::nullopt : sizes_.compile(sizes);
    if (!model) return;
    Instance instance(shop_->system, std::move(*model));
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
  std::unique_ptr<Workshop> shop_;
  smt::Certificate obligations_;  // Of the latest proof.
  std::vector<Sizes> obstacle_sizes_;
};

}  // namespace

check::Result prove(const syntax::Program& program, const Settings& settings, const core::Family& family,
                    const check::Options& options, Budget& budget, smt::Certificate* certificate) {
  return Prover(program, settings, family, options, budget, certificate).run();
}

}  // namespace kr::any_size
