#include "kube/objects/events/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace kr::kube {

void Ledger::record(const Event& event, std::string name, const std::string& what, std::string node_name) {
  cluster.events.push_back({std::move(name), event.kind, std::move(node_name), event.taint, event.span});
  tell_of(what);
}

void Ledger::tell_of(const std::string& what) {
  const char* const wait = cluster.starts_settled ? " after the apps have come up" : "";
  notes.assumptions.push_back(printable(fmt::format("{} once, at any moment{}.", what, wait)));
}

App* Ledger::app_named(const Origin& origin) {
  const auto app = std::ranges::find_if(cluster.apps, [&](const App& any) { return is_same_name(any.origin, origin); });
  return app == cluster.apps.end() ? nullptr : &*app;
}

Object* Ledger::namesake_of(const Object& object) {
  const auto found = std::ranges::find_if(objects, [&](const Object& old) { return is_same_object(old, object); });
  return found == objects.end() ? nullptr : &*found;
}

bool Ledger::has_deleted_namespace(const std::string& name) const {
  return !name.empty() && std::ranges::count(cluster.events, name, &ClusterEvent::name_space) > 0;
}

bool is_a_plain_referent(const Object& object) {
  return object.group.empty() && is_one_of(object.origin.kind, {"ConfigMap", "Secret", "ServiceAccount"});
}

}  // namespace kr::kube
