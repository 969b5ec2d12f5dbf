// Which of the input's objects control which others.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kube/objects/object.hpp"

namespace kr::kube {

// Missing if the object has none.
Field controller_of(const Field& metadata);

// Only the built-in pairs count: a Pod and its app or Job, a ReplicaSet and its Deployment, a Job and its CronJob. A
// Pod whose ReplicaSet is not in the input belongs to that ReplicaSet's Deployment.
class Owners {
 public:
  // An owner must come no later than what it owns.
  void add(const std::vector<Object>& objects);
  // Null unless the owner is in the input.
  [[nodiscard]] const Object* owner_of(const Object& object) const;
  [[nodiscard]] const std::vector<Object>& dependents_of(const Object& owner) const;

 private:
  struct Family {
    Object owner;
    std::vector<Object> dependents{};
  };

  std::map<Identity, Family> families_;
};

}  // namespace kr::kube
