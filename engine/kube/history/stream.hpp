// What `kubectl get KIND -A --watch --output-watch-events -o json` prints.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube::history {

struct WatchEvent {
  Object object;
  bool deleted = false;
  size_t index = 0;  // In the whole history.

  Field operator[](std::string_view key) const { return object.root[key]; }
  // Deleted, or on its way to that.
  [[nodiscard]] bool is_going() const { return deleted || object.root["metadata"]["deletionTimestamp"]; }
  // Missing unless its status is "True", or the one given.
  [[nodiscard]] Field condition(std::string_view type, std::string_view status = "True") const;
  // "Pod web-0".
  [[nodiscard]] std::string name() const { return object.origin.kind + " " + object.origin.name; }
};

// The events of one object, from the first to the last.
using Life = std::vector<WatchEvent>;

struct History {
  std::vector<Life> lives;  // In the order of their first events.
  size_t events = 0;

  [[nodiscard]] std::vector<const Life*> of(std::string_view kind) const;
  [[nodiscard]] bool has(std::string_view kind) const { return !of(kind).empty(); }
};

// Merges the files by resourceVersion. Throws InputError.
History read_history(const std::vector<std::string>& paths, const Files& files);

}  // namespace kr::kube::history
