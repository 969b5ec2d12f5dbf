#include "driver/gate/findings.hpp"

namespace kr::gate {

std::vector<Finding> split(const check::PropertyResult& property) {
  check::PropertyResult bare = property;
  bare.decider.reset();
  if (property.verdict != check::Verdict::Violated || property.timelines.empty()) return {{std::move(bare)}};
  bare.timelines.clear();
  std::vector<Finding> findings;
  for (const trace::Timeline& timeline : property.timelines)
    findings.emplace_back(Finding{bare, blamed_in(timeline)}).property.timelines = {timeline};
  return findings;
}

std::optional<Origin> blamed_in(const trace::Timeline& timeline) {
  if (timeline.objects.empty()) return {};
  return timeline.objects.front();
}

bool is_same_object(const std::optional<Origin>& a, const std::optional<Origin>& b) {
  if (!a || !b) return !a && !b;
  return is_same_name(*a, *b);
}

std::string reference_to(const Origin& object) {
  const bool plain = object.name_space.empty() || object.name_space == "default";
  return object.kind + '/' + (plain ? "" : object.name_space + '/') + object.name;
}

}  // namespace kr::gate
