// From documents and choices, with every file already read, to a subject's cluster and notes.
#pragma once

#include "kube/objects/manifests.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/resources/operator_model.hpp"
#include "kube/scenario/subject.hpp"

namespace kr::kube {

struct Recipe {
  Subject base;  // All that does not depend on what is in the manifests.
  std::vector<Field> manifests;
  Choices choices;
  NodeChoice nodes;
  std::vector<Setting> workloads;  // KIND/NAME
  bool is_separable = false;       // Only the built-in library acts on the cluster.
  std::shared_ptr<const OperatorModel> operators{};
};

// One for each variant that is asked for. Everything here throws InputError.
std::vector<Recipe> read_recipes(const Request& request, const Files& files);
std::vector<Recipe> read_recipes(const Request& request, DocumentCache& cache);

// Gives a cluster that has just been read its nodes and their groups. Returns the apps that max_replicas cuts down.
std::vector<std::string> lay_out(Cluster& cluster, const Recipe& recipe, Notes& notes);

Subject make_subject(Recipe recipe);

}  // namespace kr::kube
