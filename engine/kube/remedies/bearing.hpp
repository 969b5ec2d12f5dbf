// Which objects and fields could bear on a property of the library. This narrows what is listed and tried, and decides
// nothing.
#pragma once

#include "kube/remedies/inventory.hpp"

namespace kr::kube {

// A set of these.
using Topics = unsigned;

namespace topic {
constexpr Topics kPlacement = 1U << 0U;
constexpr Topics kReplicas = 1U << 1U;
constexpr Topics kRollout = 1U << 2U;
constexpr Topics kBudgets = 1U << 3U;
constexpr Topics kDrain = 1U << 4U;  // What a budget refuses. To loosen one is no remedy for its not being respected.
constexpr Topics kJob = 1U << 5U;
constexpr Topics kCronJob = 1U << 6U;
constexpr Topics kImages = 1U << 7U;
constexpr Topics kRemoval = 1U << 8U;
constexpr Topics kRestarts = 1U << 9U;
constexpr Topics kStart = 1U << 10U;  // What keeps a pod from being made, from becoming Ready, or from ending.
constexpr Topics kVolumes = 1U << 11U;
constexpr Topics kProgress = 1U << 12U;
constexpr Topics kEndpoints = 1U << 13U;
constexpr Topics kRouting = 1U << 14U;
constexpr Topics kSkew = 1U << 15U;
}  // namespace topic

// Less those that are beside the point for this object. All of them for a property of the user's own.
Topics topics_of(const std::string& property, const Inventory& inventory, const Origin& blamed);

// Budgets, workloads and Nodes, other than the blamed object itself.
std::vector<Origin> related_objects(const Inventory& inventory, const Origin& blamed, Topics topics);

// The fields that are set, of the blamed object first.
std::vector<Citation> bearing_fields(const Inventory& inventory, const Origin& blamed, Topics topics);

}  // namespace kr::kube
