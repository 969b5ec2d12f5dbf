#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "check/result.hpp"
#include "cli/options.hpp"
#include "kube/scenario/subject.hpp"

namespace kr::cli {

// What applies to one side of a diff, and beats what applies to both.
struct Side {
  Settings settings;
  std::optional<std::string> variant;
  std::optional<std::string> library;
  std::vector<std::string> values;
};

struct ReportFile {
  std::string format;
  std::string path;
};

struct Arguments {
  Command command = Command::Print;
  std::string text;       // What Print prints.
  kube::Request request;  // Its targets are the operands, whatever they are.
  check::Options options;
  Budget::Limits limits;
  std::optional<std::string> library;
  bool strict = false;
  bool remedies = false;
  bool fails_on_advice = false;
  bool verbose = false;
  std::vector<std::string> waivers;
  std::optional<std::string> baseline;
  std::optional<std::string> new_baseline;  // --write-baseline

  std::string format;  // One of the command's own.
  bool json = false;   // Whether it is "json".
  std::vector<ReportFile> reports;
  std::optional<std::string> trace_dir;
  std::optional<std::string> output;  // --output, or --save.
  bool colour = false;
  bool brief = false;

  std::optional<std::string> checkpoint;
  std::optional<std::string> resume;
  bool distributed = false;

  bool any_size = false;
  std::optional<std::string> certificate;
  std::vector<std::string> unknowns;  // --for
  std::optional<std::string> step;

  Side old_side;
  Side new_side;

  std::uint64_t seed = 1;
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;

  std::vector<std::string> histories;

  std::vector<std::string> titles;
  std::vector<std::string> hidden;
};

// Throws InputError.
Arguments parse_arguments(const std::vector<std::string>& words);

}  // namespace kr::cli
