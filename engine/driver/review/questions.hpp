// The usual questions. Each is a check that a user could have run by hand.
#pragma once

#include <set>

#include "kube/objects/cluster.hpp"
#include "kube/objects/survey.hpp"
#include "kube/scenario/subject.hpp"
#include "language/syntax/ast.hpp"

namespace kr::review {

using Names = std::set<kube::Identity>;

// The workloads to judge.
struct Focus {
  Names workloads{};
  bool adds_the_hindered = false;
};

struct Question {
  std::string name;      // One of gate::kQuestions.
  std::string occasion;  // "when a node is drained"
  std::vector<std::string> properties{};
  std::vector<std::string> events{};
  std::vector<std::string> faults{};
  Settings settings{};
  bool is_advice = false;
  kube::Effort effort = kube::Effort::Full;
  std::optional<Focus> focus{};        // Unset for all.
  std::string node{};                  // If it is about one node of a dump,
  std::optional<Origin> rolled_out{};  // or one app.
};

class Questions {
 public:
  // `asked` is --property.
  Questions(const kube::Cluster& cluster, const syntax::Program& program, const std::vector<std::string>& asked);

  [[nodiscard]] bool is_of_a_dump() const { return is_of_a_dump_; }
  // The apps that replace their pods when their template changes.
  [[nodiscard]] const std::vector<Origin>& rolling_apps() const { return rolling_apps_; }

  // All but the rollouts that can fail a review.
  [[nodiscard]] std::vector<Question> of_the_whole(const std::vector<Origin>& apps) const;
  [[nodiscard]] Question rollout_of(const std::vector<Origin>& apps) const;
  [[nodiscard]] Question drain_of(const std::string& node) const;
  [[nodiscard]] Question change_to(const std::string& target) const;

 private:
  [[nodiscard]] Question with_removers_apart(Question question) const;
  [[nodiscard]] Question failing(Question question) const;
  [[nodiscard]] Question advising(Question question, std::vector<std::string> properties) const;

  std::vector<std::string> asked_;
  std::vector<std::string> failing_;
  std::vector<std::string> at_rest_;  // These mean nothing more under an event.
  std::vector<Origin> rolling_apps_;
  bool is_of_a_dump_ = false;
  bool has_zones_ = false;
  bool has_evictors_ = false;
};

constexpr const char* kServicesStayAvailable = "services_stay_available";

}  // namespace kr::review
