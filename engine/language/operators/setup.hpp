// What an operator's model is told of its input, and what it tells the loader.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace kr::operators {

// A scalar, or a mapping.
struct Written {
  std::string text;
  Span span;
  std::vector<std::pair<std::string, Written>> members{};
  bool is_scalar = false;

  [[nodiscard]] const Written* member(const std::string& key) const {
    const auto found = std::ranges::find_if(members, [&](const auto& each) { return each.first == key; });
    return found == members.end() ? nullptr : &found->second;
  }
};

// An object of the manifests.
struct Given {
  std::string kind;
  std::string name;
  std::string name_space;
  bool is_there = false;               // At the start, or from its event on. Otherwise only its name counts.
  std::optional<std::string> event{};  // The name of the one that applies it.
  Written fields{};                    // Its spec, status and labels.
  std::vector<std::string> finalizers{};
  std::pair<std::string, std::string> owner{};  // Kind and name.
};

struct Setup {
  std::vector<Given> givens;
  std::string name_space = "default";
  int room = 2;
  bool follows_a_history = false;
  bool has_workloads = false;  // Or Nodes.
};

// A name that an object can have in a run.
struct Slot {
  std::string name;
  std::string name_space;
  std::string stem{};       // Of a generated name.
  bool is_created = false;  // By a reconciler or by the user.
};

struct Census {
  std::map<std::string, std::vector<Slot>> slots;         // For each kind that the model has.
  std::set<std::string> declared;                         // The kinds that are not built in.
  std::set<std::string> primaries;                        // Those that a reconciler is for.
  std::map<std::string, std::vector<std::string>> paths;  // For each kind: what a history can show of an object.
  std::set<std::string> mentioned;                        // The fields and top-level names that the model uses.
};

}  // namespace kr::operators
