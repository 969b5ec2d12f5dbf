#include "core/effect.hpp"

namespace kr::core {

Effect effect_of(const Action& action, const Pool& pool, const Layout& layout) {
  Effect effect{std::vector<Word>(layout.words, ~Word{0}), std::vector<Word>(layout.words), {}};
  for (const auto& [slot, value] : action.updates) {
    const Field& field = layout.fields[slot];
    effect.keep[field.word] &= ~(field.mask << field.shift);
    if (pool.is_constant(value)) {
      field.set(effect.set.data(), pool.range(value).lo);
    } else {
      effect.computed.push_back({field, value});
    }
  }
  return effect;
}

}  // namespace kr::core
