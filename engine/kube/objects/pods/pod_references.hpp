// Where a pod's spec names the Secrets and ConfigMaps that it cannot start without. A Place is a Field, or something
// that is walked like one and converts to it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "kube/objects/object.hpp"

namespace kr::kube {

template <class Place>
struct PodReference {
  std::string kind;
  Place name;
  std::vector<Place> keys{};
};

template <class Place>
void add_unless_optional(const char* kind, const Place& source, const char* name_key,
                         std::vector<PodReference<Place>>& all) {
  const auto& field = static_cast<const Field&>(source);
  if (field[name_key].empty() || field["optional"].boolean()) return;
  std::vector<Place>& keys = all.emplace_back(PodReference<Place>{kind, source[name_key]}).keys;
  if (source["key"]) keys.push_back(source["key"]);
  for (const Place& item : source["items"].items()) keys.push_back(item["key"]);
}

// The kubelet sets up only the volumes that some container mounts.
template <class Place>
std::vector<PodReference<Place>> needed_to_start(const Place& spec, const std::vector<Place>& containers) {
  const auto name_of = [](const Place& place) { return static_cast<const Field&>(place)["name"].text(); };
  std::vector<PodReference<Place>> all;
  std::set<std::string> mounted;
  for (const Place& container : containers) {
    for (const Place& source : container["envFrom"].items()) {
      add_unless_optional("Secret", source["secretRef"], "name", all);
      add_unless_optional("ConfigMap", source["configMapRef"], "name", all);
    }
    for (const Place& variable : container["env"].items()) {
      add_unless_optional("Secret", variable["valueFrom"]["secretKeyRef"], "name", all);
      add_unless_optional("ConfigMap", variable["valueFrom"]["configMapKeyRef"], "name", all);
    }
    for (const Place& mount : container["volumeMounts"].items()) mounted.insert(name_of(mount));
  }
  for (const Place& volume : spec["volumes"].items()) {
    if (!mounted.contains(name_of(volume))) continue;
    add_unless_optional("Secret", volume["secret"], "secretName", all);
    add_unless_optional("ConfigMap", volume["configMap"], "name", all);
    for (const Place& source : volume["projected"]["sources"].items()) {
      add_unless_optional("Secret", source["secret"], "name", all);
      add_unless_optional("ConfigMap", source["configMap"], "name", all);
    }
  }
  return all;
}

}  // namespace kr::kube
