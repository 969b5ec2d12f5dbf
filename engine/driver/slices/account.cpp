#include "driver/slices/account.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::slices {

void Account::add(const std::vector<Origin>& family, bool is_counted, Shortage shortage) {
  const auto enter = [&](std::vector<Origin>& list) { list.insert(list.end(), family.begin(), family.end()); };
  judged += family.size();
  if (is_counted) enter(counted);
  if (shortage == Shortage::Brief) enter(delayed);
  if (shortage == Shortage::Lasting) enter(crowded_out);
}

std::vector<std::string> Account::tell() const {
  if (has_obstacle) return {"Some runs of the whole cluster were tried, which can show a violation but never a pass."};
  std::vector<std::string> lines{fmt::format(
      "{}{} checked one at a time, on {}, with the rest of the cluster taken to do its worst.",
      judged == workloads ? "" : fmt::format("{} of ", judged),
      kr::counted(workloads, "workload") + (workloads == 1 ? " was" : " were"), kr::counted(nodes, "node"))};
  if (!counted.empty())
    lines.push_back(fmt::format("The pods of {} were counted, not followed one by one.", kube::describe(counted)));
  if (!delayed.empty())
    lines.push_back(
        fmt::format("Pods of {} may have to wait for a node, but never for good.", kube::describe(delayed)));
  if (!crowded_out.empty())
    lines.push_back(
        fmt::format("The other pods may be so placed that one of {} has no node.", kube::describe(crowded_out)));
  if (questions > 0 && judged == workloads && delayed.empty() && crowded_out.empty())
    lines.emplace_back("However the other pods are placed, they leave every pod a node.");
  lines.insert(lines.end(), on_removals.begin(), on_removals.end());
  return lines;
}

}  // namespace kr::slices
