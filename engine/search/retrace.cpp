#include "search/retrace.hpp"

#include <set>

#include "base/error.hpp"

namespace kr::search {
namespace {

using Packed = std::vector<Word>;

// Whether some action writes all the bits in which two states differ. It errs only towards yes.
class Footprints {
 public:
  explicit Footprints(const Problem& problem) : words_(problem.layout.words), writers_(words_ * sizeof(Word)) {
    std::set<Packed> masks;
    for (const core::Action& action : problem.model.actions) {
      if (action.fires == core::kFalse) continue;
      Packed mask(words_);
      for (const core::Update& update : action.updates) {
        const core::Field& field = problem.layout.fields[update.slot];
        mask[field.word] |= field.mask << field.shift;
      }
      masks.insert(std::move(mask));
    }
    size_t number = 0;
    for (const Packed& mask : masks) add(mask, Word{1} << number++ % 64);
  }

  [[nodiscard]] bool one_step_apart(const Word* a, const Word* b) const {
    Word possible = ~Word{0};
    for (size_t word = 0; word < words_ && possible != 0; ++word) {
      const Word difference = a[word] ^ b[word];
      for (size_t byte = 0; byte < sizeof(Word); ++byte)
        possible &= writers_[word * sizeof(Word) + byte][difference >> 8 * byte & 0xFF];
    }
    return possible != 0;
  }

 private:
  void add(const Packed& mask, Word bit) {
    for (size_t byte = 0; byte < writers_.size(); ++byte) {
      const Word written = mask[byte / sizeof(Word)] >> 8 * (byte % sizeof(Word));
      for (Word difference = 0; difference < writers_[byte].size(); ++difference) {
        if ((difference & ~written) == 0) writers_[byte][difference] |= bit;
      }
    }
  }

  size_t words_;
  std::vector<std::array<Word, 256>> writers_;  // For each byte and each difference in it, the masks that cover that.
};

// Every state that the search takes for this one, or nothing if there are too many to be of use.
std::vector<Packed> images_of(Space& space, const Word* state) {
  constexpr size_t kMostImages = 150;
  const Problem& problem = space.problem();
  std::vector<Packed> images{{state, state + problem.layout.words}};
  Symmetry& symmetry = space.stepper().symmetry();
  if (symmetry.trivial()) return images;
  for (size_t next = 0; next < images.size(); ++next) {
    for (int type = 0; type < std::ssize(problem.model.symmetric); ++type) {
      const std::vector<int>& twin = problem.model.symmetric[type].twin;
      for (int member = 0; member < std::ssize(twin); ++member) {
        if (twin[member] == member) continue;
        Packed image = images[next];
        symmetry.swap_members(image.data(), type, twin[member], member);
        if (std::ranges::find(images, image) == images.end()) images.push_back(std::move(image));
      }
    }
    if (images.size() > kMostImages) return {};
  }
  return images;
}

// Zones are numbered as they come, so all of the least packed state's are kept.
RowSet least_of(const Space& space, const RowSet& states) {
  if (states.size() == 0) throw InternalError("a state of the search has no predecessor");
  const size_t key = space.problem().layout.words;
  const Word* least = states[0];
  for (size_t i = 1; i < states.size(); ++i) {
    if (std::lexicographical_compare(states[i], states[i] + key, least, least + key)) least = states[i];
  }
  RowSet kept(space.words());
  for (size_t i = 0; i < states.size(); ++i) {
    if (std::equal(least, least + key, states[i])) kept.insert(states[i]);
  }
  return kept;
}

}  // namespace

Path retrace(Space& space, int depth, const RowSet& targets) {
  const Footprints footprints(space.problem());
  const size_t width = space.words();
  std::vector<RowSet> marked{least_of(space, targets)};
  while (depth-- > 0) {
    const std::vector<Packed> images = images_of(space, marked.back()[0]);
    const RowSet before = select(space, depth, [&](Stepper& stepper, const Word* states, size_t count) {
      Word lanes = 0;
      for (size_t lane = 0; lane < count; ++lane) {
        const Word* state = states + lane * width;
        const auto is_near = [&](const Packed& image) { return footprints.one_step_apart(state, image.data()); };
        if (!images.empty() && std::ranges::none_of(images, is_near)) continue;
        const Successors next = stepper.expand(state, 1);
        for (size_t i = 0; i < next.count; ++i) {
          if (marked.back().find(next.states + i * width)) lanes |= Word{1} << lane;
        }
      }
      return lanes;
    });
    marked.push_back(least_of(space, before));
  }
  return path_along(space, std::move(marked));
}

}  // namespace kr::search
