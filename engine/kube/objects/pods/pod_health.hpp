// Whether a pod in a dump is on its way to being Ready. A dump does not say when it was taken, so that is worked out
// from the times in it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kube/objects/object.hpp"

namespace kr::kube {

enum class Outlook : std::uint8_t {
  Fair,     // It is Ready, or has only just stopped being so, or its status gives no times.
  Unknown,  // It is not Ready, and nothing shows how long ago that began.
  Stuck,    // It has not been Ready for long, or a container keeps crashing.
};

class DumpTime {
 public:
  explicit DumpTime(const std::vector<Object>& objects);

  [[nodiscard]] Outlook outlook_of(const Object& pod) const;
  // Its grace period ran out long ago, and it is still there.
  [[nodiscard]] bool is_overdue(const Object& pod) const;

 private:
  [[nodiscard]] bool keeps_crashing(const Field& container, bool is_ready) const;

  std::int64_t newest_ = 0;      // In seconds. The dump is no older.
  bool has_heartbeats_ = false;  // Kubelets write one every five minutes, so it is not much newer either.
};

}  // namespace kr::kube
