// What the loader does for a model that has resources or reconcilers.
#pragma once

#include "kube/objects/manifests.hpp"
#include "language/operators/setup.hpp"
#include "language/syntax/ast.hpp"

namespace kr::kube {

// The parameter of models/operators/api.kr.
constexpr const char* kOperatorRoom = "operator_room";

struct OperatorModel {
  syntax::Program program;  // As it is written.
  Files files;
  operators::Setup setup{};  // What does not come from the manifests.
};

// Null unless the models have such declarations. Everything here throws InputError.
std::shared_ptr<const OperatorModel> operator_model_of(const std::vector<Path>& models, const Files& files);

// With the objects of the manifests and of the events.
operators::Setup set_up(const OperatorModel& model, const std::vector<Field>& manifests, const Choices& choices);

// Whether the model has a resource for each custom object.
bool models_all_kinds(const operators::Census& census, const std::vector<Field>& manifests);

// Adds the pods and claims that the built-in controllers make.
void add_dependents(const Cluster& cluster, operators::Setup& setup);

// An object's spec, status and labels, as far as a model can have them.
operators::Written fields_of(const Object& object);

// sketches.cpp: templates for the workloads that the model creates and that have no manifest.
std::vector<Field> sketches_for(const operators::Census& census, const operators::Setup& setup,
                                const std::vector<Field>& manifests);

}  // namespace kr::kube
