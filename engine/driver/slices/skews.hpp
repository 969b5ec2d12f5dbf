// Whether each hard spread is kept at rest. No slice knows where the pods are; models/slices/skews.kr has the argument.
#pragma once

#include "driver/slices/survey.hpp"

namespace kr::slices {

// Throws Stopped.
Survey::Ruling rule_on_skews(const std::vector<kube::Members>& families, const Survey& survey, Whole& whole,
                             Examiner& examiner);

}  // namespace kr::slices
