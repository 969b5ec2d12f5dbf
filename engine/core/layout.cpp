#include "core/layout.hpp"

#include <bit>

namespace kr::core {

// First fit: no field straddles two words.
Layout::Layout(const std::vector<Slot>& slots) {
  const auto capacity = [](size_t word) { return word == 0 ? 64 - kReservedBits : 64; };
  std::vector<int> used{0};
  for (const Slot& slot : slots) {
    const int width = static_cast<int>(std::bit_width(slot.range.span()));
    size_t word = 0;
    while (word < used.size() && used[word] + width > capacity(word)) ++word;
    if (word == used.size()) used.push_back(0);
    const Word mask = width == 0 ? 0 : ~Word{0} >> (64 - width);
    fields.push_back({static_cast<int>(word), used[word], mask, slot.range.lo});
    used[word] += width;
    bits += width;
  }
  words = used.size();
}

std::vector<Word> Layout::pack(const State& state) const {
  std::vector<Word> packed(words);
  for (size_t slot = 0; slot < fields.size(); ++slot) fields[slot].set(packed.data(), state[slot]);
  return packed;
}

State Layout::unpack(const Word* packed) const {
  State state;
  state.reserve(fields.size());
  for (const Field& field : fields) state.push_back(field.get(packed));
  return state;
}

}  // namespace kr::core
