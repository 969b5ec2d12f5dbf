// The annotation kuberace/template, on an object that only a model of the user's creates.
#pragma once

#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// How many Jobs or Pods it stands for, or how many pod templates an app can have. 0 without the annotation. Everything
// here throws InputError.
size_t template_count(const Object& object);

// a to z, then aa, ab and so on.
std::string letters(size_t index);

// For one that is on the wrong kind, inside the object, or in a file that an event applies.
void refuse_misplaced_template(const Reading& reading);

// For one that no model can use, or whose object has been left out of `cluster`.
void refuse_idle_templates(const std::vector<Object>& objects, bool has_model, const Cluster& cluster);

}  // namespace kr::kube
