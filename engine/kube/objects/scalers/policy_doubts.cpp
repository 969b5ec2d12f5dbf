#include "kube/objects/scalers/policy_doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace kr::kube {

void doubt_all(const Origin& cause, std::string_view remark, Sway sway, Notes& notes) {
  notes.influences.push_back(
      {.remark = remark_on(cause, remark), .causes = {cause}, .sway = sway, .selectors = {LabelSelector{Term{}}}});
}

void doubt_one(const Origin& cause, std::string_view remark, const Origin& workload, Notes& notes) {
  notes.influences.push_back({.remark = remark_on(cause, remark), .causes = {cause}, .targets = {workload}});
}

void doubt_all_but(const Field& mapping, const std::vector<std::string>& known, Sway sway, const Reading& reading) {
  for (const Field& field : mapping.members()) {
    if (field.empty() || std::ranges::count(known, field.key()) > 0) continue;
    const std::string hint = suggest(field.key(), known);
    reading.doubt(field.key_span(), fmt::format("{} is not modelled{}{}", field.path(), hint.empty() ? "" : "; ", hint),
                  {}, sway);
  }
}

}  // namespace kr::kube
