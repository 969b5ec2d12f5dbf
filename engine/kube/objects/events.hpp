// Things that happen once, at any moment of a run.
#pragma once

#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

class AppReader;
class Releases;

struct Event {
  std::string file;  // As it was written. Empty unless the event applies one.
  Span span;
  std::vector<Field> documents{};
  EventKind kind = EventKind::Applies;
  std::string target{};  // The node that it drains or taints, or the KIND/NAME that it acts on.
  std::optional<Taint> taint{};
  std::int64_t replicas = 0;
  bool prunes = false;  // It deletes what its documents lack.
};

// The caller finds the file, if there is one, and fills in the documents.
Event read_event(const Setting& request);

// Adds the events, and what they bring, to `cluster`, which was read from `objects`. Nodes' names are not checked.
void apply_events(const std::vector<Event>& events, const std::vector<Object>& objects, const Survey& survey,
                  AppReader& apps, Releases& releases, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
