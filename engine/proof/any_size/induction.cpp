#include "proof/any_size/induction.hpp"

#include <fmt/core.h>

namespace kr::any_size {
namespace {

constexpr size_t kNoErrors = 0;
constexpr size_t kGoal = 1;
constexpr size_t kStart = 0;
constexpr size_t kLongestClause = 4;
// Without this, cvc5 gives up on a quantifier for which it finds no pattern.
constexpr std::string_view kTryEveryTerm = "(set-option :full-saturate-quant true)\n";

// The language has no word for a clock, so a clause that reads one becomes a comment.
std::vector<std::string> declaration(std::string name, const std::vector<std::string>& clauses, const System& system) {
  const auto taken = [&](const Symbol* symbol) { return symbol->is_property() && symbol->name() == name; };
  while (std::ranges::any_of(system.translator.symbols.all(), taken)) name += "_";
  std::vector<std::string> lines;
  std::vector<std::string> comments;
  for (const std::string& clause : clauses) {
    const auto read = [&](const System::Clock& clock) { return clause.find(clock.name) != std::string::npos; };
    if (std::ranges::any_of(system.clocks, read)) {
      comments.push_back("//   " + clause);
    } else {
      if (!lines.empty()) lines.back() += " &&";
      lines.push_back("  " + clause);
    }
  }
  if (!lines.empty()) {
    lines.insert(lines.begin(), fmt::format("optional invariant {} {{", name));
    lines.emplace_back("}");
  }
  if (!comments.empty()) lines.emplace_back("// Where waited_ACTION is how long that action has been enabled:");
  lines.insert(lines.end(), comments.begin(), comments.end());
  return lines;
}

}  // namespace

Induction::Induction(System& system, const Symbol& invariant, const Vocabulary& vocabulary, Clauses candidates,
                     Budget& budget)
    : system_(system),
      vocabulary_(vocabulary),
      candidates_(std::move(candidates)),
      budget_(budget),
      facts_(1),
      held_{kNoErrors, kGoal} {
  const auto fact_for = [&](const Symbol& symbol) {
    const Term now = system.holds(symbol, system.state);
    return Fact{.invariant = &symbol, .assumed = system.translator.used_old ? std::nullopt : std::optional(now)};
  };
  facts_.push_back(fact_for(invariant));
  for (const Symbol* symbol : system.translator.symbols.all()) {
    if (symbol->kind() != Declared::Invariant || symbol == &invariant) continue;
    try {
      facts_.push_back(fact_for(*symbol));
    } catch (const InputError&) {
      continue;  // Nobody asked for it to be proved.
    }
    if (facts_.back().assumed) offered_.insert(facts_.size() - 1);
  }
}

Term Induction::after(const Fact& fact, const Terms& state) {
  return fact.invariant != nullptr ? system_.holds(*fact.invariant, state) : system_.holds(fact.text, state);
}

// False if that is plain without asking.
Term Induction::breach(size_t fact, size_t step) {
  const Step& taken = system_.steps[step];
  if (fact == kNoErrors) return both(taken.domain, taken.fails);
  const std::optional<Term> assumed = facts_[fact].assumed;
  if (step == kStart && !assumed) return system_.logic.truth(false);
  const Term kept = after(facts_[fact], taken.next);
  if (step != kStart && assumed && z3::eq(kept, *assumed)) return system_.logic.truth(false);
  return both(both(taken.domain, taken.fires), negation(kept));
}

std::optional<std::pair<size_t, size_t>> Induction::next_question() const {
  // The newest first: if it is wrong, little has been built on it.
  const Facts open = needed();
  for (const size_t fact : std::vector(open.rbegin(), open.rend())) {
    for (size_t step = 0; step < system_.steps.size(); ++step) {
      if (!facts_[fact].proved_by.contains(step)) return std::pair(fact, step);
    }
  }
  return {};
}

Induction::Facts Induction::needed() const {
  Facts found{kNoErrors, kGoal};
  for (std::vector<size_t> pending{kNoErrors, kGoal}; !pending.empty();) {
    const Fact& fact = facts_[pending.back()];
    pending.pop_back();
    for (const auto& [step, core] : fact.proved_by)
      std::ranges::copy_if(core, std::back_inserter(pending), [&](size_t used) { return found.insert(used).second; });
  }
  return found;
}

bool Induction::search() {
  while (const auto question = next_question()) {
    const auto [fact, step] = *question;
    Answer answer = ask(fact, step, held_);
    if (answer.result == z3::unsat) {
      facts_[fact].proved_by[step] = std::move(answer.core);
      continue;
    }
    // To read lemmas off a state takes a power of its size in time, and cannot be interrupted.
    constexpr int kMostMembersRead = 20;
    if (answer.obstacle &&
        std::ranges::any_of(answer.obstacle->state.sizes, [](int size) { return size > kMostMembersRead; }))
      answer.obstacle.reset();
    if (answer.obstacle && step != kStart && strengthen(*answer.obstacle)) continue;
    if (fact <= kGoal) {
      stuck_at_ = *question;
      return false;
    }
    drop(fact);
    if (answer.obstacle) learn_from(*answer.obstacle);
  }
  return true;
}

bool Induction::strengthen(Obstacle& obstacle) {
  Grounder ground(system_, obstacle.state, obstacle.pool);
  for (const size_t lemma : offered_) {
    if (ground(facts_[lemma].assumed.value()) != core::kFalse) continue;
    held_.insert(offered_.extract(lemma));
    return true;
  }
  const std::set<Row> rows = vocabulary_.rows(obstacle.state, obstacle.pool);
  const std::optional<Clause> clause = candidates_.shortest_against(rows, kLongestClause, budget_);
  if (!clause) return false;
  const std::string text = vocabulary_.text(*clause);
  held_.insert(facts_.size());
  facts_.push_back({.text = text, .clause = *clause, .assumed = system_.holds(text, system_.state)});
  return true;
}

// Every candidate is true before the step, so none that is false after it can be part of an inductive set.
void Induction::learn_from(Obstacle& obstacle) {
  const Structure next = Grounder(system_, obstacle.state, obstacle.pool)
                             .tabulate(obstacle.step->next, obstacle.step->arguments, obstacle.arguments);
  for (const Row& row : vocabulary_.rows(next, obstacle.pool)) {
    candidates_.require(row);
    for (const size_t fact : Facts(held_)) {
      if (!facts_[fact].clause.empty() && !satisfies(row, facts_[fact].clause)) drop(fact);
    }
  }
}

void Induction::drop(size_t fact) {
  held_.erase(fact);
  for (Fact& other : facts_)
    std::erase_if(other.proved_by, [&](const auto& entry) { return entry.second.contains(fact); });
}

void Induction::try_without(size_t fact) {
  Facts rest = needed();
  if (rest.erase(fact) == 0) return;
  std::map<std::pair<size_t, size_t>, Facts> cores;
  for (const size_t other : rest) {
    for (const auto& [step, core] : facts_[other].proved_by) {
      if (!core.contains(fact)) continue;
      Answer answer = ask(other, step, rest);
      if (answer.result != z3::unsat) return;
      cores[{other, step}] = std::move(answer.core);
    }
  }
  for (auto& [question, core] : cores) facts_[question.first].proved_by[question.second] = std::move(core);
}

std::string Induction::claim(size_t fact, size_t step) const {
  const std::string& where = system_.steps[step].declared;
  if (fact == kNoErrors) return fmt::format("{} has no error", where);
  const std::string& what = facts_[fact].invariant != nullptr ? facts_[fact].invariant->name() : facts_[fact].text;
  return fmt::format("{} {} {}", where, step == kStart ? "establishes" : "keeps", what);
}

check::Proof Induction::conclude(smt::Certificate& certificate) {
  for (size_t fact = facts_.size() - 1; fact > kGoal; --fact) try_without(fact);
  check::Proof proof{system_.clocks.empty() ? "induction" : "induction with clocks"};
  std::vector<std::string> mined;
  const std::string& name = facts_[kGoal].invariant->name();
  certificate.remark(fmt::format("{}, at any size. A step need not be asked about what it does not change.", name));
  for (const size_t index : needed()) {
    const Fact& fact = facts_[index];
    for (const auto& [step, core] : fact.proved_by) {
      const Term broken = breach(index, step);
      if (broken.is_false()) continue;
      const Term obligation = refutation(broken, step, core);
      z3::solver fresh = solver();
      fresh.add(obligation);
      const z3::check_result result = fresh.check();
      budget_.check();
      if (result != z3::unsat) throw Stopped("Z3 could not show a second time that " + claim(index, step));
      certificate.add(claim(index, step), obligation, kTryEveryTerm);
    }
    if (index > kGoal && fact.invariant != nullptr) proof.lemmas.push_back(fact.invariant->name());
    if (!fact.text.empty()) mined.push_back(fact.text);
  }
  proof.invariant = declaration(name + "_lemma", mined, system_);
  return proof;
}

std::vector<const Symbol*> Induction::invariants_used() const {
  std::vector<const Symbol*> used;
  for (const size_t fact : needed()) {
    if (facts_[fact].invariant != nullptr) used.push_back(facts_[fact].invariant);
  }
  return used;
}

// A smaller state may be one that a candidate rules out, and so no obstacle.
std::optional<Obstacle> Induction::obstacle() {
  const auto [fact, step] = stuck_at_;
  for (const int most_members : {1, 2, 3, 0}) {
    while (std::optional<Obstacle> found = ask(fact, step, held_, most_members).obstacle) {
      found->fails = fact == kNoErrors;
      if (step == kStart || !strengthen(*found)) return found;
    }
  }
  return {};
}

}  // namespace kr::any_size
