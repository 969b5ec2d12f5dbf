#include "driver/arena.hpp"

#include "driver/exact/exact.hpp"

namespace kr::driver {

replay::Arena::Source arena_for(Programs& programs, const kube::Subject& subject, Variation variation) {
  variation.trusts_library = programs.is_library_built_in();
  return {
      programs.of(subject),     subject.settings,
      inputs_of(subject),       fitted_to(subject, std::move(variation)),
      may_be_compiled(subject), subject.keeps_to_the_chosen() ? objects_in_question(subject) : std::vector<Origin>()};
}

}  // namespace kr::driver
