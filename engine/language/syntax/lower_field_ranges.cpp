// Keeps a variable to the values of its kind, and to the objects that exist.
#include <fmt/core.h>

#include <algorithm>

#include "language/syntax/field_lowering.hpp"

namespace kr::syntax {
namespace {

bool share_a_name(const Binders& some, const Binders& others) {
  return std::ranges::any_of(some, [&](const Binder& one) {
    return std::ranges::any_of(others, [&](const Binder& other) { return other.name.text == one.name.text; });
  });
}

// The test joins the left side of the outermost operator, so that this remains the trigger.
void put_under(ExprPtr test, ExprPtr& claim) {
  const bool has_trigger = claim->kind == Expr::Kind::Temporal
                               ? claim->operands.size() > 1
                               : claim->kind == Expr::Kind::Chain && claim->names[0].text == "implies";
  ExprPtr& tested = has_trigger || claim->kind == Expr::Kind::Temporal ? claim->operands[0] : claim;
  tested = joined(std::move(test), has_trigger ? "&&" : "implies", std::move(tested));
}

}  // namespace

void FieldLowering::note_read(const Expr& object, std::string_view path) {
  Local* variable = local(object);
  if (variable == nullptr || only_shown_ || path == kFitsField) return;
  Use& use = variable->use;
  (path == kExistsField ? use.may_be_gone : under_old_ ? use.before : use.now) = true;
}

void FieldLowering::note_key(const Expr& key, bool of_memory) {
  Local* variable = local(key);
  if (variable != nullptr && !only_shown_) (of_memory ? variable->use.may_be_gone : variable->use.as_slot) = true;
}

ExprPtr FieldLowering::kinds_of(const Binders& binders) {
  ExprPtr test;
  for (const Binder& binder : binders) {
    ExprPtr variable = made(Expr::Kind::Name, binder.name.span, binder.name.text);
    if (const Field* fits = fields_.find(local(*variable)->typing.sort, kFitsField))
      test = joined(std::move(test), "&&", call_of(*fits, std::move(variable)));
  }
  return test;
}

ExprPtr FieldLowering::objects_of(const Binders& binders, bool only_if_slots) {
  ExprPtr test;
  for (const Binder& binder : binders) {
    const Span& span = binder.name.span;
    const ExprPtr variable = made(Expr::Kind::Name, span, binder.name.text);
    const Local& known = *local(*variable);
    const Sort& sort = known.typing.sort;
    const Use& use = known.use;
    const Field* exists = fields_.find(sort, kExistsField);
    if (exists == nullptr || use.may_be_gone || sort.is_optional) continue;
    if (only_if_slots && !exists->owner->is(Declaration::Kind::Symmetric)) continue;
    if (use.now || (use.compared && !use.as_slot && !use.before))
      test = joined(std::move(test), "&&", call_of(*exists, variable));
    if (use.before) {
      // Under old() already, the test is too.
      ExprPtr now = call_of(*exists, variable);
      test = joined(std::move(test), "&&",
                    under_old_ ? now : made(Expr::Kind::Call, span, {}, {made(Expr::Kind::Name, span, "old"), now}));
    }
  }
  return test;
}

void FieldLowering::restrict_all(ExprPtr& claim, const Binders& binders) {
  if (claim->kind == Expr::Kind::Quantifier && claim->text == "forall" && !share_a_name(claim->binders, binders))
    return restrict_all(claim->operands[0], binders);
  // To be true while the object has yet to come would settle it at once.
  const bool is_once = claim->kind == Expr::Kind::Temporal && claim->text == "eventually";
  if (is_once && objects_of(binders, true)) {
    refuse("type", "'eventually' counts from the start, when some of these do not exist yet", claim->span,
           "say when the wait begins, as in: p.status.phase == Pending leadsto p.status.phase == Running");
  }
  if (ExprPtr test = joined(kinds_of(binders), "&&", is_once ? nullptr : objects_of(binders)))
    put_under(std::move(test), claim);
}

void FieldLowering::restrict_some(ExprPtr& condition, const Binders& binders) {
  condition = joined(joined(kinds_of(binders), "&&", objects_of(binders)), "&&", std::move(condition));
}

void FieldLowering::refuse_kinds(const Binders& binders) {
  for (size_t i = 0; i < binders.size(); ++i) {
    const Sort sort = sorts_.of(type_of(binders, i), from_);
    if (fields_.find(sort, kFitsField) == nullptr) continue;
    const std::string& wider = sorts_.lineage(sort).back()->name();
    refuse("type", fmt::format("here there is one for every {}, and not just each {}", wider, sort.named->name()),
           type_of(binders, i).span, fmt::format("write {}, and test its kind", wider));
  }
}

}  // namespace kr::syntax
