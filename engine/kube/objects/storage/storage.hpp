// Storage classes, volumes, claims and the limits on attachments, as the input gives them.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

bool is_storage(const Object& object);

// Of two objects with one name, the first stands. Throws InputError.
Storage read_storage(const std::vector<Object>& objects, std::int64_t kubernetes, const Survey& survey, Notes& notes);

// `claim` is a PersistentVolumeClaim or a template for one, which has that name.
ClaimRequest read_claim_request(const Field& claim, const std::string& name, const Reading& reading);

// A disk with a file system on it cannot be written from several nodes, so its driver makes none.
bool refuses_its_modes(const StorageClass& maker, const ClaimRequest& request);
// That depends on settings of its driver, which are not in the input.
bool may_refuse_its_modes(const StorageClass& maker, const ClaimRequest& request);

// Its claims and ephemeral volumes, less those that a StatefulSet's templates take the place of.
void read_pod_claims(const Field& pod_spec, const Reading& reading, PodTemplate& pod);

// Those of the StatefulSet that is read, with its policy for keeping their claims.
void read_claim_templates(const Reading& reading, PodTemplate& pod);

// Those that are given, and those that StatefulSets make.
std::vector<Origin> named_claims(const Cluster& cluster);

// "namespace/name" of the claim that the StatefulSet makes from the template for its pod at that place.
std::string name_of_claim(const ClaimRequest& from, const App& app, std::int64_t ordinal);

}  // namespace kr::kube
