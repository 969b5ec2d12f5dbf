// A trace file: one timeline, with all that it takes to draw it, and where it came from so that it can be run again.
// docs/schemas/trace.json is its schema. Every version that was ever written must stay readable.
#pragma once

#include <filesystem>
#include <map>

#include "check/trace/timeline.hpp"

namespace kr::trace {

// The command line that found it. Paths are as they were given.
struct Source {
  std::vector<std::string> targets{};
  std::string directory{};  // Where it was run, as seen from the folder of the trace file.
  std::optional<std::string> variant{};
  std::map<std::string, std::string> settings{};
  std::optional<std::string> library{};
  std::optional<std::string> kubernetes{};
  std::optional<std::string> autoscaler{};
  std::vector<std::string> faults{};
  std::vector<std::string> events{};
  // The one in force, whether or not it was asked for. A trace from before there was a choice has none, and means
  // "empty".
  std::optional<std::string> start{};
  std::optional<std::string> nodes{};
  std::vector<std::string> workloads{};
  std::optional<std::string> name_space{};
  bool is_self_contained = false;
  std::vector<std::string> values{};
  std::optional<std::vector<std::string>> synced_values{};
  std::optional<std::string> release{};
  bool drops_the_question = false;
  bool splits = true;
  bool expects_model = false;
};

struct Saved {
  // A Run claims nothing: it was made by hand, or is a schedule that no longer violates its property.
  enum class Role { Counterexample, Witness, WorstCase, Run };

  Role role = Role::Run;
  std::string property{};  // A Run may have none.
  std::string kind{};      // "invariant", "reachable", "liveness" or "rate".
  std::string scenario{};
  std::string variant{};
  std::string description{};
  std::optional<std::int64_t> allowed{};  // Of a rate, or in milliseconds of a deadline.
  Millis window = 0;
  std::vector<std::string> assumptions{};
  Source source{};
  Timeline timeline{};  // Without its advice.
  // Of a schedule that was taken again: the step that would come next, and why it cannot.
  struct Refused {
    std::string actor;
    std::string text;
    std::string why;
  };
  std::optional<Refused> refused{};
  // Of a schedule that no longer violates its property: what `check` made of all the others.
  struct Checked {
    std::string verdict;  // "holds", "violated" or "inconclusive".
    std::string detail;
  };
  std::optional<Checked> checked{};
};

std::string to_json(const Saved& saved);

// Throws InputError unless the path can be written, and holds nothing but an earlier trace.
void require_room_for_trace(const std::filesystem::path& path);

// Throws InputError for a file that is truncated, edited, of a newer version or no trace at all.
Saved read_saved(const std::shared_ptr<const SourceFile>& file);

}  // namespace kr::trace
