#include "kube/objects/repeats.hpp"

#include <fmt/core.h>

#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/validation/immutable_fields.hpp"
#include "kube/objects/validation/validation.hpp"
#include "kube/objects/workloads/apps.hpp"

namespace kr::kube {

std::vector<Object> read_applied_objects(const std::vector<Field>& documents, const std::string& name_space,
                                         std::int64_t kubernetes, Notes& notes) {
  std::vector<Replacement> replacements;
  std::vector<Object> objects = read_objects(documents, name_space, &replacements);
  for (const auto& [earlier, later] : replacements) {
    if (earlier.root.same_as(later.root) || cannot_change_a_verdict(later)) continue;
    const Reading reading{earlier, kubernetes, notes};
    validate(reading);
    const Field before = earlier.root["spec"];
    const Field after = later.root["spec"];
    if (later.is("batch", "Job") ? !before["template"].same_as(after["template"])
                                 : later.is("", "Pod") && !before.same_as(after)) {
      refuse("duplicate-object",
             fmt::format("{} {} is already defined at {}, and its pod cannot be changed", later.origin.kind,
                         later.origin.name, place(earlier.root.span())),
             later.root["metadata"]["name"].span());
    }
    if (app_kind(later)) check_immutable_fields(earlier, reading.of(later));
    const std::string remark =
        fmt::format("the one at {} replaces it, as with kubectl apply", place(later.root.span()));
    reading.ignore(earlier.root.span(), remark);
    reading.warn(earlier.root.span(), remark);
  }
  return objects;
}

}  // namespace kr::kube
