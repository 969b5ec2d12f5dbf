// Label selectors, and the counts that may be percentages.
#pragma once

#include <optional>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

Term requiring(const Labels& labels);

// matchLabels and matchExpressions. Nothing if the field is missing.
std::optional<Term> read_label_selector(const Field& field);

// Likewise, for one that picks pods. Reports a label that differs among the pods of one workload.
std::optional<Term> read_pod_selector(const Field& field, const Reading& reading);

bool meets_all(const Term& requirements, const Labels& labels);

// 3 or "25%". Nothing if the field is missing.
std::optional<Amount> read_amount(const Field& field);
// Likewise, up to 100%.
std::optional<Amount> read_share(const Field& field);

// A controller gives each of its pods another value of it, so no template has it.
bool reads_a_label_of_one_pod(const Requirement& requirement);

}  // namespace kr::kube
