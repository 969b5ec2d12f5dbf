// Reads lines from a terminal, with editing, history and completion.
#pragma once

#include <histedit.h>

#include "cli/prompt/completion.hpp"

namespace kr::cli {

class LineEditor {
 public:
  explicit LineEditor(std::function<prompt::Completion(const std::string&)> complete);
  ~LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  // Nothing at the end of input, or on Ctrl-C.
  std::optional<std::string> read(std::string prompt);

 private:
  static LineEditor& owner_of(EditLine* editor);
  unsigned char on_tab();

  std::function<prompt::Completion(const std::string&)> complete_;
  std::string prompt_;
  EditLine* editor_;
  History* history_;
};

}  // namespace kr::cli
