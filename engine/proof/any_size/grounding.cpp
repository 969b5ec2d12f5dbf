#include "proof/any_size/grounding.hpp"

namespace kr::any_size {

using core::Expr;
using core::Op;

std::vector<Members> choices(const Types& indices, const Sizes& sizes) {
  std::vector<Members> all{{}};
  for (const Type* index : indices) {
    for (const Members& shorter : std::exchange(all, {})) {
      for (Int member = index->range.lo; member < sizes[index->symmetric]; ++member) {
        all.push_back(shorter);
        all.back().push_back(member);
      }
    }
  }
  return all;
}

Grounder::Grounder(const System& system, const Structure& structure, core::Pool& pool)
    : system_(system), structure_(structure), pool_(pool) {
  for (size_t i = 0; i < system.state.size(); ++i) {
    if (!system.state[i].is_numeral()) cells_.emplace(system.state[i].decl().id(), i);
  }
}

Expr Grounder::operator()(const Term& term, const Terms& constants, const Members& values) {
  given_.clear();
  for (const Logic::Sort& sort : system_.logic.sorts) given_[sort.none.id()] = pool_.constant(-1);
  for (size_t i = 0; i < constants.size(); ++i) given_[constants[i].id()] = pool_.constant(values[i]);
  Scope scope = fresh_scope();
  return ground(term, scope);
}

Structure Grounder::tabulate(const Terms& cells, Terms constants, Members values) {
  Structure result{structure_.sizes, {}};
  const auto given = std::ssize(constants);
  for (size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = system_.translator.cells[i];
    constants.erase(constants.begin() + given, constants.end());
    constants.insert(constants.end(), cell.holes.begin(), cell.holes.end());
    std::vector<Expr>& table = result.tables.emplace_back();
    for (const Members& keys : choices(cell.leaf.indices, structure_.sizes)) {
      values.resize(given);
      values.insert(values.end(), keys.begin(), keys.end());
      table.push_back((*this)(cells[i], constants, values));
    }
  }
  return result;
}

const Type* Grounder::optional_of(const z3::sort& sort) const {
  return system_.translator.machine.types.optional(system_.logic.sorts.at(system_.logic.index_of(sort)).type, {});
}

Expr Grounder::ground(const Term& term, Scope& scope) {
  if (term.is_var()) return scope.bound[scope.bound.size() - 1 - Z3_get_index_value(term.ctx(), term)];
  if (const auto known = scope.known.find(term.id()); known != scope.known.end()) return known->second;
  if (term.is_quantifier()) return scope.known[term.id()] = expand(term, scope);
  if (term.is_numeral()) return pool_.constant(term.get_numeral_int64());
  std::vector<Expr> operands;
  const bool conjunction = term.is_and();
  for (unsigned i = 0; i < term.num_args(); ++i) {
    operands.push_back(ground(term.arg(i), scope));
    if ((conjunction || term.is_or()) && operands.back() == (conjunction ? core::kFalse : core::kTrue)) break;
  }
  return scope.known[term.id()] = operate(term, operands);
}

Expr Grounder::expand(const Term& quantifier, const Scope& scope) {
  Types domains;
  for (unsigned i = 0; i < Z3_get_quantifier_num_bound(quantifier.ctx(), quantifier); ++i)
    domains.push_back(optional_of({quantifier.ctx(), Z3_get_quantifier_bound_sort(quantifier.ctx(), quantifier, i)}));
  const bool universal = quantifier.is_forall();
  const Term body = quantifier.body();
  Expr undecided = core::kTrue;
  for (const Members& members : choices(domains, structure_.sizes)) {
    Scope inner{given_, scope.bound};
    for (const Int member : members) inner.bound.push_back(pool_.constant(member));
    const Expr holds = ground(body, inner);
    undecided = pool_.both(undecided, universal ? holds : pool_.negate(holds));
    if (undecided == core::kFalse) break;
  }
  return universal ? undecided : pool_.negate(undecided);
}

Expr Grounder::operate(const Term& term, const std::vector<Expr>& operands) {
  const auto fold = [&](Op op) {
    Expr result = operands[0];
    for (size_t i = 1; i < operands.size(); ++i) result = pool_.make(op, result, operands[i]);
    return result;
  };
  switch (term.decl().decl_kind()) {
    case Z3_OP_TRUE: return core::kTrue;
    case Z3_OP_FALSE: return core::kFalse;
    case Z3_OP_NOT: return pool_.negate(operands[0]);
    case Z3_OP_AND: return fold(Op::And);
    case Z3_OP_OR: return fold(Op::Or);
    case Z3_OP_ITE: return pool_.choose(operands[0], operands[1], operands[2]);
    case Z3_OP_EQ: return pool_.equal(operands[0], operands[1]);
    case Z3_OP_DISTINCT: return pool_.negate(pool_.equal(operands[0], operands[1]));
    case Z3_OP_LT: return pool_.less(operands[0], operands[1]);
    case Z3_OP_GE: return pool_.negate(pool_.less(operands[0], operands[1]));
    case Z3_OP_ADD: return fold(Op::Add);
    case Z3_OP_SUB: return fold(Op::Sub);
    case Z3_OP_MUL: return fold(Op::Mul);
    case Z3_OP_IDIV: return fold(Op::Div);  // Only what is not negative is divided, so the two round alike.
    case Z3_OP_UMINUS: return pool_.make(Op::Sub, pool_.constant(0), operands[0]);
    default: break;
  }
  if (const Logic::Opaque* function = system_.logic.opaque(term)) return define(*function, operands);
  const auto cell = cells_.find(term.decl().id());
  if (cell == cells_.end()) throw InternalError("the encoding for any size has a stray " + term.decl().name().str());
  return look_up(cell->second, operands, 0);
}

// Only what fails, or does not count, is indexed by a `none` that its type lacks. That gives the first value.
Expr Grounder::look_up(size_t cell, std::span<const Expr> keys, size_t offset) {
  if (keys.empty()) return structure_.tables[cell][offset];
  const Leaf& leaf = system_.translator.cells[cell].leaf;
  const Type* index = leaf.indices[leaf.indices.size() - keys.size()];
  const Int size = structure_.sizes[index->symmetric];
  Expr result = pool_.constant(leaf.type->range.lo);
  for (Int member = index->range.lo; member < size; ++member) {
    const Expr there = pool_.equal(keys[0], pool_.constant(member));
    if (there == core::kFalse) continue;
    const size_t inner = offset * (size - index->range.lo) + (member - index->range.lo);
    result = pool_.choose(there, look_up(cell, keys.subspan(1), inner), result);
  }
  return result;
}

Expr Grounder::define(const Logic::Opaque& function, const std::vector<Expr>& arguments) {
  const Scoped outer(given_, given_);
  for (size_t i = 0; i < arguments.size(); ++i) given_[function.parameters[i].id()] = arguments[i];
  Types domains;
  for (const Term& variable : function.variables) domains.push_back(optional_of(variable.get_sort()));
  Expr result = pool_.constant(0);
  for (const Members& members : choices(domains, structure_.sizes)) {
    for (size_t i = 0; i < members.size(); ++i) given_[function.variables[i].id()] = pool_.constant(members[i]);
    Scope scope = fresh_scope();
    const Expr value = ground(function.body, scope);
    result = function.kind == Logic::Opaque::Kind::Pick ? pool_.choose(value, pool_.constant(members[0]), result)
                                                        : pool_.make(Op::Add, result, value);
  }
  return result;
}

}  // namespace kr::any_size
