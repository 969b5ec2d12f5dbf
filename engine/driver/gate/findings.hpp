// A finding is one property's violation by one object. It is what a waiver covers, and what a diff compares.
#pragma once

#include <map>

#include "check/result.hpp"

namespace kr::gate {

struct Finding {
  check::PropertyResult property;  // With only this object's timeline.
  std::optional<Origin> object{};  // Unset if the property blames none.

  [[nodiscard]] const trace::Timeline& run() const { return property.timelines.at(0); }
};

// One for each counterexample. A property that has none, whatever its verdict, comes whole.
std::vector<Finding> split(const check::PropertyResult& property);

// Those that have a counterexample.
std::vector<Finding> violations_in(const check::Result& result);

// The properties that may have offenders beyond those that were named, each with the reason. A violation in one place
// outranks an open question in another, so the verdict does not show this.
using Gaps = std::map<std::string, std::string>;

std::optional<Origin> blamed_in(const trace::Timeline& timeline);

bool blames(const check::PropertyResult& property, const std::optional<Origin>& object);

// Wherever each is written: an object that has moved is the same one.
bool is_same_object(const std::optional<Origin>& a, const std::optional<Origin>& b);

// Without any "(file:line)", or a "file:line" at its start.
std::string without_places(std::string text);

// "Job/etl", or "Job/batch/etl" outside the default namespace.
std::string reference_to(const Origin& object);

}  // namespace kr::gate
