// The parameters of models/cluster.kr that the loader needs before the library is compiled.
#pragma once

#include "base/data.hpp"
#include "base/files.hpp"

namespace kr::kube {

struct Scope {
  size_t pods_per_job = 0;  // 0 unless the user has chosen.
  size_t jobs_per_cronjob = 0;
  bool jobs_per_cronjob_is_set = false;
  std::int64_t max_replicas = 0;
  std::int64_t new_nodes_per_group = 1;
};

// Their ranges and defaults are read from the library. Throws InputError.
Scope read_scope(const Settings& settings, const Files& files);

// Throws InputError for one of these: another value would need the manifests loaded again.
void refuse_if_in_scope(const std::string& parameter);

// Of the user's models, and the files that they import.
struct OwnModels {
  bool use_the_cluster = false;     // They import a part of the library that reads the tables.
  bool change_the_library = false;  // They have a `replace`.
  bool use_custom_resources = false;
};

// Throws InputError.
OwnModels survey_models(const std::vector<Path>& models, const Files& files);

// Whether its models and properties are those inside the program.
bool has_built_in_library(const Files& files);

}  // namespace kr::kube
