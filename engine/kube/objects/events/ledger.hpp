// What the events so far have done. Each event is read against the objects as the earlier ones leave them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "kube/objects/doubts/losses.hpp"
#include "kube/objects/events.hpp"

namespace kr::kube {

struct Ledger {
  std::vector<Object> objects;
  Survey survey;
  AppReader& apps;
  Releases& releases;
  Cluster& cluster;
  Notes& notes;
  std::vector<Loss> losses{};
  std::map<Identity, size_t> deletions{};                  // The last event that deleted each name.
  std::map<std::string, std::set<size_t>> applications{};  // By namespace: the events that apply something in it.

  [[nodiscard]] size_t next_event() const { return cluster.events.size(); }

  // Adds the event to the cluster, and `what` it does to the assumptions.
  void record(const Event& event, std::string name, const std::string& what, std::string node_name = {});
  void tell_of(const std::string& what);

  App* app_named(const Origin& origin);
  Object* namesake_of(const Object& object);
  [[nodiscard]] bool has_deleted_namespace(const std::string& name) const;
};

// A ConfigMap, a Secret or a ServiceAccount: pods refer to it, and the model does not follow it.
bool is_a_plain_referent(const Object& object);

}  // namespace kr::kube
