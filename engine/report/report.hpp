// What the commands have to say, before it is given a format.
#pragma once

#include <string>
#include <vector>

#include "check/result.hpp"

namespace kr::report {

struct CheckReport {
  std::string scenario;
  std::string variant;
  std::string description;
  check::Result result;      // With the loader's assumptions and warnings added.
  check::Verdict verdict{};  // The result's, unless --strict makes a limit inconclusive.
  std::vector<std::string> ignored;
  double seconds = 0;
  bool coverage = false;  // Show the library's actions that never fired, too.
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

  [[nodiscard]] bool met() const { return expected == found; }
};

struct VariantReport {
  CheckReport check;
  std::vector<Expectation> expectations;

  [[nodiscard]] bool passed() const { return std::ranges::all_of(expectations, &Expectation::met); }
};

struct Catalogue {
  struct Entry {
    std::string name;
    std::string detail;  // A property's kind, or a parameter's value.
    std::string description;
    std::vector<Entry> variants{};
  };
  std::vector<Entry> scenarios;
  std::vector<Entry> properties;
  std::vector<Entry> parameters;
  std::vector<Entry> faults;
};

// A rate's count or a deadline's duration, or "unbounded".
std::string format_amount(core::PropertyKind kind, core::Int amount);

std::string to_text(const CheckReport& report);
std::string to_text(const ProofReport& report);
std::string to_text(const check::ModelError& error);
std::string to_text(const VariantReport& report);
std::string summary(const std::vector<VariantReport>& reports);
std::string to_text(const Catalogue& catalogue);

std::string to_json(const CheckReport& report);
std::string to_json(const ProofReport& report);
std::string to_json(const std::vector<VariantReport>& reports);
std::string to_json(const Catalogue& catalogue);

}  // namespace kr::report
