#include "check/saving.hpp"

namespace kr::check {
namespace {

trace::Saved::Role role_of(const PropertyResult& property, const trace::Timeline& timeline) {
  using enum trace::Saved::Role;
  if (property.kind == core::PropertyKind::Reachable) return Witness;
  if (property.verdict != Verdict::Violated) return WorstCase;
  return timeline.worst_case && *timeline.worst_case <= property.allowed ? WorstCase : Counterexample;
}

}  // namespace

trace::Saved saved_from(const PropertyResult& property, const trace::Timeline& timeline) {
  trace::Saved saved{.role = role_of(property, timeline),
                     .property = property.name,
                     .kind = name_of(property.kind),
                     .window = property.window,
                     .timeline = timeline};
  if (timeline.worst_case) saved.allowed = property.allowed;
  return saved;
}

}  // namespace kr::check
