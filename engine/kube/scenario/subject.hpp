// From the targets and options of a command line to the things to check.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "base/files.hpp"
#include "kube/objects/doubts/influence.hpp"
#include "kube/yaml/field.hpp"

namespace kr::operators {
struct Setup;
}

namespace kr::kube {

class DocumentCache;
class Inventory;
struct Cluster;

// Whether events wait until the apps have come up.
constexpr const char* kSettledStart = "settled";
constexpr const char* kEmptyStart = "empty";

// Only the loader reads this parameter.
constexpr const char* kMinServiceReplicas = "min_service_replicas";

// What the command line says. It beats the variant, which beats the scenario, which beats flags in manifests.
struct Request {
  std::vector<std::string> targets;
  std::optional<std::string> variant{};
  bool every_variant = false;  // Without `variant`: all of them rather than the first.
  Settings settings{};
  std::vector<std::string> properties{};
  std::optional<std::string> kubernetes{};
  std::optional<std::string> autoscaler{};
  std::vector<std::string> faults{};  // NAME or NAME=COUNT.
  std::vector<std::string> events{};
  std::optional<std::string> start{};
  std::optional<std::string> nodes{};    // A count, or a file.
  std::vector<std::string> workloads{};  // KIND/NAME
  std::optional<std::string> name_space{};
  std::vector<std::string> acceptances{};  // --ignore
  bool is_self_contained = false;
  std::vector<std::string> values{};                        // For charts,
  std::optional<std::vector<std::string>> synced_values{};  // unless an event syncs to one, and has its own.
  std::optional<std::string> release{};
  bool drops_the_question = false;    // Of a scenario: its events, faults and properties.
  std::vector<std::string> varied{};  // Parameters that will take other values once it is loaded.
  bool splits = false;                // It may be checked in slices.
  // As if a .kr file were among the targets: no steps are merged, and nothing is checked apart.
  bool expects_model = false;
};

// The worst case of what is unbounded.
constexpr std::int64_t kNoWorstCase = -1;

struct Expectation {
  std::string property;
  std::optional<std::string> verdict;      // "holds", "violated" or "inconclusive".
  std::optional<std::int64_t> worst_case;  // A count, a duration in milliseconds, or kNoWorstCase.
  Span span;
};

// A change to try on a subject's manifests.
struct Amendment {
  // Called on the manifests' documents, and then on those of each event that applies a file.
  std::function<void(std::vector<Field>& documents, bool of_event)> edit = [](std::vector<Field>&, bool) {};
  // As --workload: workloads, their pods or budgets. Empty for the subject's own choice.
  std::vector<Origin> objects{};
  Settings settings{};
};

enum class Effort : std::uint8_t {
  Full,
  Trial,  // Of a remedy: what matters is whether it passes, and not every way in which it fails.
  Brief,  // Nothing hangs on the answer, so what is hard is left undecided.
};

// One model with its inputs: a scenario's variant, or the plain targets.
struct Subject {
  std::string scenario;  // Empty without one, as is `variant`.
  std::string variant;
  std::string description;
  // Or a model imports the Kubernetes library. If so, that is part of the model and `cluster` feeds it.
  bool has_manifests = false;
  std::vector<Path> models;
  std::shared_ptr<const Cluster> cluster;  // With its nodes and slots.
  Inputs more_inputs;                      // Those that do not come from the cluster.
  std::vector<Origin> chosen;              // The workloads that are asked about. Empty for all.
  // Those that the rest can hinder are judged as well, and then `chosen` may be empty for none.
  bool adds_the_hindered = false;
  bool may_be_sliced = false;  // Only the built-in library acts on it, and the user has not ruled that out.
  Settings settings;
  std::vector<std::string> properties;  // Empty for the defaults.
  std::vector<Expectation> expectations;
  std::vector<Setting> waivers;          // The variant's, as they were written.
  std::vector<std::string> assumptions;  // What the loader had to make up, and the faults and events in force.
  std::vector<std::string> ignored;      // Input that is not modelled, each with its file and line.
  std::vector<Doubt> doubts{};           // The part of it that bears on workloads.
  std::vector<std::string> warnings;
  std::vector<std::string> limits;  // The scope limits that the loader has applied.
  // Loads it again from amended documents, reading no file. Throws InputError. Unset without manifests, and in its
  // own result.
  std::function<Subject(const Amendment&)> reload;
  // Its objects, for findings to point at. Set where `reload` is.
  std::function<std::shared_ptr<const Inventory>()> take_inventory;
  std::string start = kEmptyStart;
  Effort effort = Effort::Full;
  bool skips_inapplicable = false;      // Of `properties`, rather than refusing them.
  std::vector<std::string> left_out{};  // Properties that are not checked, though they are selected.
  // Its cluster laid out again, with room for so many more replicas of each app. Set only beside a model of the user's.
  std::function<Cluster(std::int64_t)> with_spare_replicas{};
  // For a model that has resources or reconcilers. The second is unset if the user has chosen the room.
  std::shared_ptr<const operators::Setup> operators{};
  std::function<Subject()> with_more_room{};

  [[nodiscard]] bool has_workloads() const;
  [[nodiscard]] bool is_narrowed() const { return !chosen.empty() || adds_the_hindered; }
  [[nodiscard]] bool keeps_to_the_chosen() const { return !chosen.empty() && !adds_the_hindered; }
};

// The tables of the whole cluster.
Inputs inputs_of(const Subject& subject);

// With more slots for those workloads, or for all if there are none, unless none can use any.
std::optional<Subject> with_more_slots(const Subject& subject, std::vector<size_t> workloads = {});
// With room for a model of the user's to give each app more replicas, and so more claims, unless there is no such
// model.
std::optional<Subject> with_more_replicas(const Subject& subject);
// With more slots for the nodes that can be added, unless the user has set their number.
std::optional<Subject> with_more_nodes(const Subject& subject);

// Never empty. Throws InputError.
std::vector<Subject> load(const Request& request, const Files& files);
std::vector<Subject> load(const Request& request, DocumentCache& cache);

struct ScenarioSummary {
  struct Variant {
    std::string name;
    std::string description;
  };
  std::string name;
  std::string description;
  std::vector<Variant> variants;
};

std::vector<ScenarioSummary> bundled_scenarios(const Files& files);

struct FaultSummary {
  std::string name;
  std::string description;
};

// In the order of `Fault` in models/cluster.kr.
std::vector<FaultSummary> known_faults();

// A Kubernetes quantity such as "512Mi" or "2G", rounded up to a whole number.
std::optional<std::int64_t> parse_byte_size(const std::string& text);

}  // namespace kr::kube
