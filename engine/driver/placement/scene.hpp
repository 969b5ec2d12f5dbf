// The pods that can move, sorted by what they weigh in the tallies of one question.
#pragma once

#include <optional>

#include "driver/placement/question.hpp"

namespace kr::placement {

// Crowds that the question cannot tell apart, taken as one.
struct Flock {
  // Pods that weigh alike.
  struct Kind {
    std::vector<Int> weights;  // By tally.
    std::vector<size_t> workloads;
    bool is_terminating = false;
    std::optional<Int> most{};  // That have come to nodes which are not closed.
  };

  std::vector<Kind> kinds;
  Int free = 0;               // How many are neither fixtures nor the pod that waits. It can be -1.
  std::vector<Int> fixtures;  // By node. Those of a closed node add to the free.
  std::vector<Int> more_room;
  Int room_everywhere = 0;
  Int all_fixtures = 0;
  Int left_behind = 0;
  Int fewest = 0;
  bool is_on_every_node = false;
  bool has_the_pod = false;

  // How many can be on the node, fixtures included.
  [[nodiscard]] Int room(size_t node) const { return room_everywhere + more_room[node]; }
};

struct Scene {
  explicit Scene(const Question& question);

  [[nodiscard]] bool may_close(size_t node) const {
    return question.closures.most > 0 || question.closures.is_free_to_close(node);
  }

  const Question& question;
  size_t nodes;
  bool has_closures;
  std::vector<Flock> flocks;
  std::vector<std::vector<Int>> fixed;  // By tally and node: what the fixtures weigh.
};

}  // namespace kr::placement
