// Counts, sums and choices over a symmetric type. Every axiom here is true at every finite size.
#include <fmt/core.h>

#include <set>

#include "proof/any_size/logic.hpp"

namespace kr::any_size {
namespace {

using Function = Logic::Opaque::Kind;

// "At least k" takes k quantifiers.
constexpr Int kLargestExactCount = 7;

Term addend_of(const Logic::Opaque& function) {
  z3::context& context = function.body.ctx();
  return function.kind == Function::Sum ? function.body : choose(function.body, context.int_val(1), context.int_val(0));
}

}  // namespace

Term Logic::sum(const Terms& variables, const Term& domain, const Term& addend) {
  if (variables.empty() || numeral(addend) == 0) return addend;
  if (numeral(addend) == 1) return apply(Function::Count, variables, domain);
  if (addend.is_ite() && numeral(addend.arg(1)) == 1 && numeral(addend.arg(2)) == 0)
    return apply(Function::Count, variables, both(domain, addend.arg(0)));
  return apply(Function::Sum, variables, choose(domain, addend, number(0)));
}

Term Logic::pick(const Term& variable, const Term& condition) { return apply(Function::Pick, {variable}, condition); }

const Logic::Opaque* Logic::opaque(const Term& term) const {
  const auto found = term.is_app() ? opaque_.find(term.decl().id()) : opaque_.end();
  return found == opaque_.end() ? nullptr : &found->second;
}

// The variables of enclosing quantifiers become arguments, since they may yet be bound or substituted.
Term Logic::apply(Function kind, const Terms& variables, const Term& body) {
  Terms arguments;
  Opaque made{kind, {}, {}, body, body};
  for (const Term& part : applications(body)) {
    const auto same = [&](const Term& variable) { return z3::eq(variable, part); };
    if (!variables_.contains(part.id()) || std::ranges::any_of(variables, same)) continue;
    made.parameters.push_back(named("a", part.get_sort(), arguments.size()));
    arguments.push_back(part);
  }
  for (const Term& variable : variables)
    made.variables.push_back(named("b", variable.get_sort(), made.variables.size()));
  made.body = substituted(substituted(body, arguments, made.parameters), variables, made.variables);
  const auto equal_terms = [](const Term& a, const Term& b) { return z3::eq(a, b); };
  for (const auto& [id, known] : opaque_) {
    if (known.kind == kind && z3::eq(known.body, made.body) &&
        std::ranges::equal(known.variables, made.variables, equal_terms))
      return substituted(known.application, known.parameters, arguments);
  }
  z3::sort_vector domain(context);
  for (const Term& argument : arguments) domain.push_back(argument.get_sort());
  const bool picks = kind == Function::Pick;
  const z3::func_decl function = context.function(fmt::format("{}{}", picks ? "pick" : "sum", opaque_.size()).c_str(),
                                                  domain, picks ? variables[0].get_sort() : context.int_sort());
  made.application = function(made.parameters.size(), made.parameters.data());
  opaque_.emplace(function.id(), std::move(made));
  return function(arguments.size(), arguments.data());
}

Term Logic::axiom(const Opaque& function) {
  const Function kind = function.kind;
  const Terms& variables = function.variables;
  const Term& body = function.body;
  const Term& total = function.application;
  if (kind == Function::Pick) return substituted(body, variables, {total});
  if (kind == Function::Count) {
    Term known = total >= 0;
    for (Int count = 1; count <= largest_compared_; ++count)
      known = known && (total >= number(count)) == at_least(variables, body, count);
    return known;
  }
  const auto one_sided = [&](const Term& sum, const Term& addend) {
    return z3::implies(for_all(variables, addend >= 0), for_all(variables, sum >= addend));
  };
  return one_sided(total, body) && one_sided(-total, -body) && z3::implies(for_all(variables, body == 0), total == 0);
}

Term Logic::at_least(const Terms& variables, const Term& body, Int count) {
  Terms all;
  Term found = truth(true);
  for (Int i = 0; i < count; ++i) {
    Terms witness;
    for (const Term& variable : variables)
      witness.push_back(named("w", variable.get_sort(), all.size() + witness.size()));
    found = both(found, substituted(body, variables, witness));
    for (size_t earlier = 0; earlier < all.size(); earlier += witness.size()) {
      Term differs = truth(false);
      for (size_t j = 0; j < witness.size(); ++j) differs = either(differs, witness[j] != all[earlier + j]);
      found = both(found, differs);
    }
    all.insert(all.end(), witness.begin(), witness.end());
  }
  return for_some(all, found);
}

// Whether `term` is at least `bound + beyond`, if it is a count and that is a small constant.
std::optional<Term> Logic::reaches(const Term& term, const Term& bound, Int beyond) {
  const Opaque* function = opaque(term);
  const std::optional<Int> least = numeral(bound);
  if (function == nullptr || function->kind != Function::Count || !least || *least + beyond > kLargestExactCount)
    return {};
  largest_compared_ = std::max(largest_compared_, *least + beyond);
  Terms arguments;
  for (unsigned i = 0; i < term.num_args(); ++i) arguments.push_back(term.arg(i));
  return at_least(function->variables, substituted(function->body, function->parameters, arguments), *least + beyond);
}

Term Logic::related(const Opaque& a, const Opaque& b, const Terms& pivots) {
  const auto plain = [](const Opaque& each) {
    return each.kind != Function::Pick && each.parameters.empty() && each.variables.size() == 1;
  };
  if (!plain(a) || !plain(b) || !z3::eq(a.variables[0], b.variables[0])) return truth(true);
  const Term& member = a.variables[0];
  const Term gap = addend_of(a) - addend_of(b);
  const Term total = a.application - b.application;
  Term known =
      z3::implies(for_all({member}, gap >= 0), total >= 0) && z3::implies(for_all({member}, gap <= 0), total <= 0);
  for (const Term& pivot : pivots) {
    if (!z3::eq(pivot.get_sort(), member.get_sort())) continue;
    const Term there = substituted(gap, {member}, {pivot});
    known = known && z3::implies(for_all({member}, member == pivot || gap >= 0), total >= there) &&
            z3::implies(for_all({member}, member == pivot || gap <= 0), total <= there);
  }
  return known;
}

Term Logic::axioms(const Term& formula, const Terms& pivots) {
  Term known = truth(true);
  for (const Sort& sort : sorts) known = both(known, sort.some != sort.none);
  std::vector<const Opaque*> used;
  for (Terms pending{formula}; !pending.empty() && !opaque_.empty();) {
    const Terms parts = applications(pending.back());
    pending.pop_back();
    for (const Term& part : parts) {
      const Opaque* function = opaque(part);
      if (function == nullptr || std::ranges::count(used, function) != 0) continue;
      known = both(known, for_all(function->parameters, axiom(*function)));
      for (const Opaque* other : used) known = both(known, related(*function, *other, pivots));
      used.push_back(function);
      pending.push_back(function->body);
    }
  }
  return known;
}

}  // namespace kr::any_size
