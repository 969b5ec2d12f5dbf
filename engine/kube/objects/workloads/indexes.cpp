#include "kube/objects/workloads/indexes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace kr::kube {
namespace {

// Of a list such as "0,2-4".
std::int64_t count_indexes(const Field& field, std::int64_t completions) {
  std::int64_t count = 0;
  std::int64_t previous = -1;
  std::istringstream intervals(field.text());
  for (std::string interval; std::getline(intervals, interval, ',');) {
    const size_t dash = interval.find('-');
    const std::int64_t first = parse_integer(interval.substr(0, dash)).value_or(-1);
    const std::int64_t last = dash == std::string::npos ? first : parse_integer(interval.substr(dash + 1)).value_or(-1);
    if (first <= previous || last < first || last >= completions) {
      field.fail("bad-value", fmt::format("must list indexes below {} in rising order, such as 0,2-4", completions));
    }
    count += last - first + 1;
    previous = last;
  }
  return count;
}

SuccessPolicy read_success_policy(const Field& rules, std::int64_t completions) {
  SuccessPolicy policy{completions, completions};
  for (const Field& rule : rules.items()) {
    const Field indexes = rule["succeededIndexes"];
    if (!indexes && !rule["succeededCount"]) rule.fail("bad-value", "must have succeededIndexes or succeededCount");
    const std::int64_t among = indexes ? count_indexes(indexes, completions) : completions;
    const std::int64_t needed = rule["succeededCount"].integer(0, among).value_or(among);
    // No rule is met before some index has succeeded, and one that names no index never is.
    if (among == 0) continue;
    policy.fewest_successes = std::min(policy.fewest_successes, std::max<std::int64_t>(needed, 1));
    policy.most_successes = std::min(policy.most_successes, std::max<std::int64_t>(completions - among + needed, 1));
  }
  return policy;
}

void read_limits_per_index(const Field& spec, const Reading& reading, Job& job) {
  constexpr std::int64_t kLargestLimit = 20;
  const Field limit = spec["backoffLimitPerIndex"];
  if (!reading.honours(limit, release(1, 29))) return;
  const std::int64_t given = limit.integer().value_or(0);
  if (given > kLargestLimit) {
    reading.doubt(limit.span(),
                  fmt::format("{} is taken as {}, the most that is modelled", limit.path(), kLargestLimit));
  }
  job.limit_per_index = std::min(given, kLargestLimit);
  job.max_failed_indexes = spec["maxFailedIndexes"].integer();
  // Its default is then no limit at all, and no more pods than this can fail.
  const std::int64_t most_failures = job.completions * (*job.limit_per_index + 1);
  job.backoff_limit = std::min(spec["backoffLimit"].integer().value_or(most_failures), most_failures);
}

}  // namespace

void read_indexing(const Field& spec, const Reading& reading, Job& job) {
  const Field mode = spec["completionMode"];
  job.indexed = mode.one_of({"NonIndexed", "Indexed"}) == "Indexed" && reading.honours(mode, release(1, 22));
  if (!job.indexed) return;
  read_limits_per_index(spec, reading, job);
  if (const Field policy = spec["successPolicy"]; reading.honours(policy, release(1, 31))) {
    job.success_policy = read_success_policy(policy["rules"], job.completions);
  }
}

}  // namespace kr::kube
