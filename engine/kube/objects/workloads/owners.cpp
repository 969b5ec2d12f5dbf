#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {
namespace {

bool can_own(const Object& owner, const Object& object) {
  if (object.is("apps", "ReplicaSet")) return owner.origin.kind == "Deployment";
  if (object.is("batch", "Job")) return owner.origin.kind == "CronJob";
  return object.is("", "Pod") && owner.origin.kind != "CronJob";
}

}  // namespace

Field controller_of(const Field& metadata) {
  for (const Field& owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].boolean()) return owner;
  }
  return {};
}

void Owners::add(const std::vector<Object>& objects) {
  for (const Object& object : objects) {
    if (object.group != "batch" && object.group != "apps" && !object.is("", "ReplicationController")) continue;
    families_.insert({identity_of(object.origin), {object}});
  }
  for (const Object& object : objects) {
    const Object* owner = owner_of(object);
    if (owner == nullptr) continue;
    families_.at(identity_of(owner->origin)).dependents.push_back(object);
  }
}

const Object* Owners::owner_of(const Object& object) const {
  if (!object.is("", "Pod") && !object.is("apps", "ReplicaSet") && !object.is("batch", "Job")) return nullptr;
  const Field metadata = object.root["metadata"];
  const Field reference = controller_of(metadata);
  const std::string kind = reference["kind"].text();
  const std::string name = reference["name"].text();
  // An operator's own StatefulSet, say, is not the built-in one.
  if (reference["apiVersion"].text().find('.') != std::string::npos) return nullptr;
  auto family = families_.find({kind, object.origin.name_space, name});
  if (family == families_.end() && kind == "ReplicaSet") {
    // A Deployment names each ReplicaSet after itself and the hash.
    const std::string suffix = "-" + metadata["labels"]["pod-template-hash"].text();
    if (!name.ends_with(suffix)) return nullptr;
    family = families_.find({"Deployment", object.origin.name_space, name.substr(0, name.size() - suffix.size())});
  }
  return family != families_.end() && can_own(family->second.owner, object) ? &family->second.owner : nullptr;
}

const std::vector<Object>& Owners::dependents_of(const Object& owner) const {
  static const std::vector<Object> none;
  const auto family = families_.find(identity_of(owner.origin));
  return family == families_.end() || family->second.owner.group != owner.group ? none : family->second.dependents;
}

}  // namespace kr::kube
