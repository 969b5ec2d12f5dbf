#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "check/result.hpp"
#include "kube/subject.hpp"

namespace kr::cli {

enum class Command { Check, Test, List, Prove, Solve, Print };

struct Arguments {
  Command command = Command::Print;
  std::string text;  // What Print prints: help, or the version.
  kube::Request request;
  check::Options options;
  Budget::Limits limits;
  std::optional<std::string> library;
  bool strict = false;
  bool remedies = false;
  bool json = false;
  bool any_size = false;
  std::optional<std::string> certificate;
  std::vector<std::string> unknowns;  // --for
  std::optional<std::string> step;
};

// Throws InputError.
Arguments parse_arguments(const std::vector<std::string>& words);

}  // namespace kr::cli
