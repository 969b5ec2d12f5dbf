// A pod's metadata and spec, wherever they are written.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// `pod` is a Pod or a controller's template. Applies the API server's defaults and admission. `added` are
// the labels that its controller gives it.
PodTemplate read_pod_template(const Field& pod, const Reading& reading, const Labels& added = {});
// Likewise, of an app, whose pods must be meant to run for ever.
PodTemplate read_lasting_pod(const Field& pod, const Reading& reading, const Labels& added = {});

// Only what a Pod that is there already has for the scheduler, the kubelet and those who evict it.
PodTemplate read_admitted_pod(const Field& pod, const Reading& reading);

constexpr std::int64_t kClusterCritical = 2'000'000'000;

// Of the default class if `name` is empty. Reports a class that is not in the input.
std::int64_t priority_of_class(const Field& name, const Reading& reading);

// Its containers, and then its init containers.
std::vector<Field> all_containers(const Field& pod_spec);

// Doubts any but the Job controller's, which is modelled.
bool has_a_foreign_finalizer(const Field& pod);
void report_finalizers(const Field& pod, const Reading& reading);

}  // namespace kr::kube
