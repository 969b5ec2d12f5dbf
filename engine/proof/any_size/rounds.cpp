// Quantifiers and loops. Over a symmetric type the body runs once, for a variable, and that round stands for them all.
#include "proof/any_size/machine.hpp"

namespace kr::any_size {
namespace {

using core::Op;

// `after - before`, where `after` came from adding to `before` on some paths.
Term increase(const Term& after, const Term& before) {
  if (z3::eq(after, before)) return after.ctx().int_val(0);
  if (after.is_ite()) return choose(after.arg(0), increase(after.arg(1), before), increase(after.arg(2), before));
  const bool adds = after.is_app() && after.decl().decl_kind() == Z3_OP_ADD && after.num_args() == 2;
  return adds && z3::eq(after.arg(0), before) ? after.arg(1) : calculate(Op::Sub, after, before);
}

}  // namespace

Values Machine::values_of(const Type* finite) const {
  Values all;
  for (Int i = finite->range.lo; i <= finite->range.hi; ++i) all.push_back(constant(finite, i));
  return all;
}

void Machine::quantify(const Types& domains, const Visit& visit) {
  Values binding;
  Terms variables;
  const std::function<void(const Term&)> extend = [&](const Term& domain) {
    if (binding.size() == domains.size()) {
      if (variables.empty()) return visit(binding, variables, domain);
      const Scoped read_only(quantifier_born_, births_);
      const Term earlier = std::exchange(context.fails, logic.truth(false));
      visit(binding, variables, domain);
      if (!context.fails.is_false()) context.fails = for_some(variables, both(domain, context.fails));
      context.fails = either(earlier, context.fails);
      return;
    }
    const Type* type = domains[binding.size()];
    const bool symmetric = type->symmetric >= 0;
    const Scoped deeper(depth_, depth_ + 1);
    if (symmetric) variables.push_back(logic.variable(logic.sort_of(type), depth_));
    for (const Value& value : symmetric ? Values{{type, {variables.back()}}} : values_of(type)) {
      binding.push_back(value);
      extend(both(domain, logic.inhabits(value.scalar(), type)));
      binding.pop_back();
    }
    if (symmetric) variables.pop_back();
  };
  extend(logic.truth(true));
}

Value Machine::tabulate(const Type* index, const std::function<Value(const Value&)>& element) {
  Values elements;
  Terms bound;
  quantify({index}, [&](const Values& binding, const Terms& variables, const Term&) {
    elements.push_back(element(binding[0]));
    bound = variables;
  });
  const Type* shared = elements[0].type;
  for (const Value& each : elements) shared = types.common(shared, each.type, {});
  Value array{types.array(index, shared, {}), {}};
  for (const Value& each : elements) {
    const Terms cells = convert(each, shared).cells;
    array.cells.insert(array.cells.end(), cells.begin(), cells.end());
  }
  for (size_t i = 0; i < array.cells.size() && !bound.empty(); ++i) {
    const Term hole = logic.hole(bound[0].get_sort(), leaves(shared)[i].indices.size());
    array.cells[i] = substituted(array.cells[i], bound, {hole});
  }
  return array;
}

Value Machine::tabulate(const Types& indices, const std::function<Value(const Values&)>& element) {
  if (indices.empty()) return element({});
  return tabulate(indices[0], [&](const Value& first) {
    return tabulate(Types(indices.begin() + 1, indices.end()), [&](Values rest) {
      rest.insert(rest.begin(), first);
      return element(rest);
    });
  });
}

void Machine::loop(const Types& domains, const Span& span, const std::function<void(const Values&)>& round) {
  if (std::ranges::all_of(domains, [](const Type* type) { return type->symmetric < 0; }))
    return quantify(domains, [&](const Values& binding, const Terms&, const Term&) { round(binding); });
  Values binding;
  rounds(domains, binding, span, round);
}

// No round comes before another, so a limit in one must not hide an error in the next.
void Machine::rounds(const Types& domains, Values& binding, const Span& span,
                     const std::function<void(const Values&)>& round) {
  if (binding.size() == domains.size()) return round(binding);
  const Type* type = domains[binding.size()];
  const Scoped deeper(depth_, depth_ + 1);
  const Scoped sharing(loop_born_, births_);
  const Terms variables = type->symmetric >= 0 ? Terms{logic.variable(logic.sort_of(type), depth_)} : Terms{};
  const Term cut_before = context.cut;
  Term cut_in_any = cut_before;
  for (const Value& value : variables.empty() ? values_of(type) : Values{{type, variables}}) {
    const size_t first_access = accesses_.size();
    const Term earlier = std::exchange(context.fails, logic.truth(false));
    binding.push_back(value);
    rounds(domains, binding, span, round);
    binding.pop_back();
    const auto in_some = [&](const Term& term) {
      return for_some(variables, both(logic.inhabits(value.scalar(), type), term));
    };
    context.fails = either(earlier, in_some(context.fails));
    if (!z3::eq(context.cut, cut_before)) cut_in_any = either(cut_in_any, in_some(context.cut));
    context.cut = cut_before;
    if (!variables.empty()) summarise(value, first_access, span);
  }
  context.cut = cut_in_any;
}

void Machine::summarise(const Value& member, size_t first_access, const Span& span) {
  std::map<std::pair<size_t, size_t>, std::vector<const Access*>> by_cell;
  for (size_t i = first_access; i < accesses_.size(); ++i) {
    const Access& access = accesses_[i];
    if (access.storage->born <= loop_born_) by_cell[{access.storage->born, access.cell}].push_back(&access);
  }
  for (const auto& [key, uses] : by_cell) {
    const auto first = std::ranges::find_if(uses, [](const Access* use) { return use->use != Use::Read; });
    if (first == uses.end()) continue;
    Term& cell = (*first)->storage->cells[(*first)->cell];
    if (!z3::eq(cell, (*first)->before)) cell = after_all_rounds(member, **first, uses, span);
  }
}

// The compiler shows that order does not matter only at the sizes that it sees, so this asks for reasons of its own.
Term Machine::after_all_rounds(const Value& member, const Access& first, const std::vector<const Access*>& uses,
                               const Span& span) {
  const Term& variable = member.scalar();
  const Term& before = first.before;
  const Term after = first.storage->cells[first.cell];
  const Terms holes = logic.holes(first.leaf.indices);
  const auto all = [&](const auto& test) { return std::ranges::all_of(uses, test); };
  for (size_t i = 0; i < holes.size(); ++i) {
    if (!all([&](const Access* use) { return i < use->keys.size() && z3::eq(use->keys[i], variable); })) continue;
    return choose(logic.inhabits(holes[i], member.type), substituted(after, {variable}, {holes[i]}), before);
  }
  if (!all([&](const Access* use) { return use->use == first.use; })) {
    refuse_construct("a loop in which one round may use what another writes", span,
                     "have each round change its own member's entry, or use +=, -=, min, max, || or &&");
  }
  const Term domain = logic.inhabits(variable, member.type);
  const Term changes = after != before;
  const Term some_change = for_some({variable}, both(domain, changes));
  if (after.is_bool()) return choose(some_change, negation(before), before);
  if (first.use == Use::Add) {
    Term total = calculate(Op::Add, before, logic.sum({variable}, domain, increase(after, before)));
    const Type* type = first.leaf.type;
    const Term outside =
        both(total != before, negation(logic.inhabits(total, type->is(Kind::Optional) ? type->element : type)));
    if (!outside.is_false()) fail_if(for_some(holes, both(logic.inhabit(holes, first.leaf.indices), outside)));
    return total;
  }
  const bool fixed =
      first.written.is_numeral() ||
      (first.leaf.type->symmetric >= 0 && z3::eq(first.written, logic.sorts[first.leaf.type->symmetric].none));
  if (first.use == Use::Write && fixed && all([&](const Access* use) { return z3::eq(use->written, first.written); }))
    return choose(some_change, first.written, before);

  Term decides = either(changes, negation(some_change));
  if (first.use != Use::Write) {
    const Term other = logic.variable(variable.get_sort(), depth_ + 1);
    const Term rival = substituted(after, {variable}, {other});
    const Term beats = first.use == Use::Min ? rival < after : after < rival;
    decides = negation(for_some({other}, both(logic.inhabits(other, member.type), beats)));
  }
  return substituted(after, {variable}, {logic.pick(variable, both(domain, decides))});
}

}  // namespace kr::any_size
