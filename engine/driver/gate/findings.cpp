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

std::vector<Finding> violations_in(const check::Result& result) {
  std::vector<Finding> findings;
  for (const check::PropertyResult& property : result.properties) {
    if (property.verdict == check::Verdict::Violated && !property.timelines.empty())
      std::ranges::move(split(property), std::back_inserter(findings));
  }
  return findings;
}

std::optional<Origin> blamed_in(const trace::Timeline& timeline) {
  if (timeline.objects.empty()) return {};
  return timeline.objects.front();
}

bool blames(const check::PropertyResult& property, const std::optional<Origin>& object) {
  return property.verdict == check::Verdict::Violated &&
         std::ranges::any_of(property.timelines,
                             [&](const trace::Timeline& run) { return is_same_object(blamed_in(run), object); });
}

bool is_same_object(const std::optional<Origin>& a, const std::optional<Origin>& b) {
  if (!a || !b) return !a && !b;
  return is_same_name(*a, *b);
}

std::string without_places(std::string text) {
  for (size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    const size_t end = text.find_first_not_of("0123456789", colon + 1);
    if (end == colon + 1 || end == std::string::npos) continue;
    const size_t start = text[end] == ')' ? text.rfind('(', colon) : 0;
    const bool leads = text[end] == ':' && colon == text.find(':');
    if (start == std::string::npos || (text[end] != ')' && !leads)) continue;
    colon = leads || start == 0 ? start : start - 1;
    text.erase(colon, end + (leads ? 0 : 1) - colon);
  }
  return text;
}

std::string reference_to(const Origin& object) {
  const bool plain = object.name_space.empty() || object.name_space == "default";
  return object.kind + '/' + (plain ? "" : object.name_space + '/') + object.name;
}

}  // namespace kr::gate
