// Sets what slices say of a random cluster against the exact search of it.
#pragma once

#include <string>
#include <vector>

#include "kube/scenario/subject.hpp"
#include "slices/random_cluster.hpp"
#include "support/folder.hpp"

namespace clusters {

kr::kube::Request request_for(const RandomCluster& cluster, support::Folder& folder);

struct Comparison {
  bool is_skipped = false;  // The exact search was too large, or could not decide.
  bool is_violated = false;
  bool slices_are_open = false;  // Slices and steering alone end as inconclusive,
  bool check_is_open = false;    // and so does a check that may also search the whole.
  std::vector<std::string> contradictions{};
};

using Generator = RandomCluster (*)(std::uint32_t seed);

// The slices come from `library`. Even seeds have their pods counted however few they are.
Comparison compare(Generator generate, std::uint32_t seed, const kr::Files& library);

}  // namespace clusters
