// LimitRange: the requests and limits that it gives a container, and the pods that it refuses.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/quantity.hpp"

namespace kr::kube {

// Of a container, or of a pod as a whole.
struct Allowance {
  Resources requests;
  Resources limits;
};

// Throws InputError.
std::vector<Limit> read_limits(const Object& limit_range);

// Gives the container what it lacks.
void apply_defaults(const std::vector<Limit>& limits, Allowance& container);

// Why it is refused, as a phrase that follows its name, or nothing.
std::string objection_to(const Allowance& size, const std::vector<Limit>& limits, bool is_pod);

// Why a claim of that many bytes is refused, as a clause, or nothing.
std::string objection_to_claim(std::int64_t size, const std::vector<Limit>& limits);

}  // namespace kr::kube
