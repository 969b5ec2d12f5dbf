// Which objects are asked for, in kubectl's words: `pods,jobs -n shop -o wide`, `deploy/web`, `po -l app=web`.
#pragma once

#include "runs/explore/kinds.hpp"

namespace kr::prompt {

// The variable that stands for the object, in the conditions made here.
constexpr const char* kEach = "each";

struct Selection {
  enum class Output : std::uint8_t { Table, Wide, Name, Whole };

  struct Part {
    explore::Kind kind;
    std::vector<std::string> names{};  // If there are none, all.
  };

  std::vector<Part> parts;
  bool is_everything = false;
  std::string name_space{};  // If it is empty, all.
  std::vector<std::string> label_terms{};
  std::vector<std::string> field_terms{};
  Output output = Output::Table;
  bool shows_namespaces = false;
  bool shows_labels = false;
  bool shows_headings = true;
};

// These throw InputError.
Selection read_selection(const syntax::Fields& fields, const std::string& text);
std::string condition_for(const syntax::Fields& fields, const Selection& selection, const Selection::Part& part);

}  // namespace kr::prompt
