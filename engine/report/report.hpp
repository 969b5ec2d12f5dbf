// What the commands have to say, before it is given a format.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/result.hpp"
#include "driver/gate/waivers.hpp"
#include "driver/review/summary.hpp"

namespace kr::report {

// Where things are written, for the formats that point at lines.
struct Sites {
  struct Declared {
    Site site;
    std::string comment;
  };
  std::string input{};  // A file of the user's, for a finding that has no better place.
  std::map<std::string, Declared> properties{};
  std::map<std::string, Site> steps{};  // By id.
};

struct CheckReport {
  std::string scenario;
  std::string variant;
  std::string description;
  check::Result result;      // With the loader's assumptions and warnings added.
  check::Verdict verdict{};  // The result's, unless waivers or --strict change it.
  std::vector<std::string> ignored;
  double seconds = 0;
  bool coverage = false;  // Show the library's actions that never fired, too.
  bool verbose = false;
  std::vector<gate::Waiver> waivers{};
  gate::Gaps gaps{};     // Those that keep the waivers from settling the verdict.
  std::string effort{};  // What was done, if it was no search: "up to 1,000 random runs".
  Sites sites{};
  std::string start{};  // The subject's, for its traces.
  std::string doubt{};  // Why the values that solve finds may not be those of the real cluster.
  bool is_a_review = false;
  std::vector<review::NodeVerdict> nodes{};  // Of the review of a dump.
  std::shared_ptr<const kube::Cluster> cluster{};
};

// Here a property holds only if it is proved.
struct ProofReport {
  CheckReport check;
  std::vector<std::string> left_to_check;  // The selected properties that are not invariants.
};

struct Expectation {
  std::string property;
  std::string expected;
  std::string found;
  Span span{};
  bool open = false;  // The check was cut short before it could tell.

  [[nodiscard]] bool met() const { return !open && expected == found; }
  [[nodiscard]] bool failed() const { return !open && expected != found; }
};

struct VariantReport {
  CheckReport check;
  std::vector<Expectation> expectations;

  [[nodiscard]] bool passed() const {
    return check.result.stopped.empty() && std::ranges::all_of(expectations, &Expectation::met);
  }
  [[nodiscard]] bool failed() const { return std::ranges::any_of(expectations, &Expectation::failed); }
};

struct TestReport {
  std::vector<VariantReport> variants{};
  bool interrupted = false;
  std::vector<std::string> not_run{};

  [[nodiscard]] check::Verdict verdict() const {
    if (std::ranges::any_of(variants, &VariantReport::failed)) return check::Verdict::Violated;
    const bool passed = !interrupted && std::ranges::all_of(variants, &VariantReport::passed);
    return passed ? check::Verdict::Holds : check::Verdict::Inconclusive;
  }
};

struct Catalogue {
  struct Entry {
    std::string name;
    std::string detail;  // A property's kind, a parameter's value or a field's type.
    std::string description;
    std::vector<Entry> variants{};
  };
  std::vector<Entry> scenarios;
  std::vector<Entry> properties;
  std::vector<Entry> parameters;
  std::vector<Entry> fields;
  std::vector<Entry> faults;
};

// A rate's count or a deadline's duration, or "unbounded".
std::string format_amount(core::PropertyKind kind, core::Int amount);

std::string to_text(const CheckReport& report);
std::string to_text(const ProofReport& report);
std::string to_text(const check::ModelError& error);
std::string to_text(const VariantReport& report);
std::string summary(const TestReport& report);
std::string to_text(const TestReport& report);
std::string to_text(const Catalogue& catalogue);

std::string to_json(const CheckReport& report);
std::string to_json(const ProofReport& report);
std::string to_json(const TestReport& report);
std::string to_json(const Catalogue& catalogue);

}  // namespace kr::report
