// The order in which Helm or Argo CD applies the objects of a release.
#pragma once

#include <functional>

#include "kube/objects/object.hpp"

namespace kr::kube {

// Objects that are applied together.
struct Stage {
  std::string release;  // By its label.
  std::string name;     // "the pre-install hook Job migrate", "wave 1"
  std::vector<const Object*> objects{};
  bool is_by_helm = false;
  bool is_post_hook = false;
  // Whether the next stage waits for its Jobs, and for its apps and bare Pods to be up.
  bool awaits_jobs = false;
  bool awaits_apps = false;
};

struct Plan {
  std::vector<const Object*> unstaged{};  // Those of no release with hooks or waves, and those of a dump.
  std::vector<Stage> stages{};            // Release by release.
  std::vector<const Object*> left_out{};  // Hooks for a test, a rollback or the like.
  std::map<Identity, Turn> turns{};
};

// `is_there`: the object has been applied before. A release is upgraded if any of its objects has. Throws InputError.
Plan plan_for(const std::vector<Object>& objects, const std::function<bool(const Object&)>& is_there,
              const std::function<bool(const Object&)>& is_live, bool helm_waits);

// The hooks that are left out, and whose name no other object has.
std::vector<const Object*> never_applied(const Plan& plan);
// What the release applies only once this object is up or has succeeded.
std::vector<const Object*> held_back_by(const Object& object, const Plan& plan);

bool is_hook(const Object& object);
// A release can have several objects of one name, each a hook for another occasion or none. This tells them apart.
std::string occasion_of(const Object& object);
// A Job or Pod that is a hook takes the place of its last run.
bool is_run_anew(const Object& object);
// By its delete policy.
bool goes_once_it_succeeds(const Object& hook);
bool makes_way_for_its_next_run(const Object& hook);

}  // namespace kr::kube
