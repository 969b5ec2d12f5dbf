// What diff has to say.
#pragma once

#include "driver/gate/comparison.hpp"
#include "report/report.hpp"

namespace kr::report {

struct VariantDiff {
  std::string scenario;
  std::optional<std::string> old_variant;  // Unset if that side lacks the variant; empty if it has no variants.
  std::optional<std::string> new_variant;
  std::optional<CheckReport> before;  // Unset if that side had nothing to check.
  std::optional<CheckReport> after;
  gate::Comparison comparison;
  std::string input;  // As in Sites.
  bool verbose = false;
  size_t alterations = 0;  // Of manifests that were reviewed: the fields and objects that differ.

  [[nodiscard]] std::string title() const;
};

constexpr const char* kIdenticalSides =
    "the two sides are identical in all that is modelled, so this diff can find no regression";

struct DiffReport {
  std::string old_target;
  std::string new_target;
  std::vector<VariantDiff> variants{};
  std::vector<std::string> not_run{};  // The variants that an interruption left.
  std::vector<gate::Waiver> waivers{};
  std::vector<std::string> warnings{};

  // Violated means a regression.
  [[nodiscard]] check::Verdict verdict() const;
};

std::string to_text(const VariantDiff& variant);
std::string summary(const DiffReport& report);
std::string to_text(const DiffReport& report);
std::string to_json(const DiffReport& report);

}  // namespace kr::report
