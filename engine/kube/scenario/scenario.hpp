// The Scenario document: what to load, how to set it up, and what to expect.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "kube/scenario/subject.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube {

struct NamedPath {
  Path path;
  Span named_at;
};

// The scenario's spec with one variant laid over it.
struct Variant {
  std::string name;  // Empty for a scenario without variants.
  std::string description;
  std::vector<NamedPath> manifests;
  std::vector<NamedPath> models;
  Field kubernetes;
  Field autoscaler;
  Settings settings;
  std::vector<std::string> properties;
  std::vector<Expectation> expectations;
  Field faults;
  Field events;
  Field start;
  Field waive;
  Field nodes;
  Field workloads;
  Field name_space;
  Field ignore;
  bool is_self_contained = false;
};

struct Scenario {
  std::string name;
  std::string description;
  Path file;
  std::vector<Variant> variants;  // Never empty.
};

// Also true of a near miss, such as a wrong apiVersion, which read_scenario refuses.
bool is_scenario(const Field& document);

// Checks every variant. Paths are relative to `file`. Throws InputError.
Scenario read_scenario(const Field& document, const Path& file);

}  // namespace kr::kube
