#include "search/identity.hpp"

#include <xxhash.h>

namespace kr::search {
namespace {

class Digest {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }

  [[nodiscard]] Identity value() const {
    const XXH128_hash_t hash = XXH3_128bits(words_.data(), words_.size() * sizeof(Word));
    return {hash.low64, hash.high64};
  }

 private:
  template <class Value>
  void add_one(const Value& value) {
    if constexpr (std::ranges::range<Value>) {
      add(std::size(value));
      for (const auto& each : value) add(each);
    } else if constexpr (std::is_same_v<Value, core::Coordinate>) {
      add(value.type, value.member, value.stride);
    } else if constexpr (std::is_same_v<Value, char>) {
      add(static_cast<unsigned char>(value));
    } else {
      words_.push_back(static_cast<Word>(value));
    }
  }

  std::vector<Word> words_;
};

bool commutes(core::Op op) {
  using enum core::Op;
  return op == And || op == Or || op == Eq || op == Add || op == Mul || op == Min || op == Max;
}

}  // namespace

Identity identity_of(const Problem& problem, const Tracking& tracking, bool symmetry) {
  const core::Model& model = problem.model;
  auto digest_of = core::fold<Identity>(model.pool, [](core::Expr, const core::Node& node, const auto& operand) {
    std::vector<Identity> operands(arity(node.op));
    for (int i = 0; i < arity(node.op); ++i) operands[i] = operand(i);
    if (commutes(node.op)) std::ranges::sort(operands);
    Digest digest;
    digest.add(node.op, node.slot, node.op == core::Op::Const ? node.range.lo : 0, operands);
    return digest.value();
  });
  Digest whole;
  whole.add(symmetry, tracking.families, tracking.exact_zones, model.initial, model.symmetric.size());
  for (const core::SymmetricType& type : model.symmetric) whole.add(type.twin);
  for (size_t index = 0; index < model.slots.size(); ++index) {
    const core::Slot& slot = model.slots[index];
    const core::Field& field = problem.layout.fields[index];
    whole.add(slot.name, slot.type->symmetric, slot.coordinates, field.word, field.shift, field.mask, field.base);
  }
  for (const core::Action& action : model.actions) {
    whole.add(action.id, action.family, action.coordinates, action.updates.size());
    for (const core::Expr expr : {action.guard, action.fires, action.after, action.within}) whole.add(digest_of(expr));
    for (const auto& [slot, value] : action.updates) whole.add(slot, digest_of(value));
  }
  for (const core::Goal& goal : problem.goals) {
    whole.add(digest_of(goal.state), goal.steps.size());
    for (const auto& [action, when] : goal.steps) whole.add(action, digest_of(when));
  }
  return whole.value();
}

}  // namespace kr::search
