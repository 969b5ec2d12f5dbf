#include "cli/line_editor.hpp"

#include <clocale>
#include <iostream>

namespace kr::cli {

LineEditor::LineEditor(std::function<prompt::Completion(const std::string&)> complete)
    : complete_(std::move(complete)), history_(history_init()) {
  constexpr int kLinesRemembered = 1000;
  std::setlocale(LC_CTYPE, "");
  editor_ = el_init("kuberace", stdin, stdout, stderr);
  HistEvent event;
  history(history_, &event, H_SETSIZE, kLinesRemembered);
  history(history_, &event, H_SETUNIQUE, 1);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_SIGNAL, 1);
  el_set(editor_, EL_HIST, history, history_);
  el_set(
      editor_, EL_PROMPT, +[](EditLine* editor) { return owner_of(editor).prompt_.data(); });
  el_set(
      editor_, EL_ADDFN, "complete", "Complete a name",
      +[](EditLine* editor, int) { return owner_of(editor).on_tab(); });
  el_set(editor_, EL_BIND, "^I", "complete", nullptr);
  el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
  el_end(editor_);
  history_end(history_);
}

std::optional<std::string> LineEditor::read(std::string prompt) {
  prompt_ = std::move(prompt);
  int length = 0;
  const char* typed = el_gets(editor_, &length);
  if (typed == nullptr || length <= 0) return {};
  std::string line = typed;
  line.erase(line.find_last_not_of(" \r\n") + 1);
  HistEvent event;
  if (!line.empty()) history(history_, &event, H_ENTER, line.c_str());
  return line;
}

LineEditor& LineEditor::owner_of(EditLine* editor) {
  void* owner = nullptr;
  el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<LineEditor*>(owner);
}

unsigned char LineEditor::on_tab() {
  const LineInfo* line = el_line(editor_);
  const auto [stem, candidates] = complete_({line->buffer, line->cursor});
  if (candidates.empty()) return CC_REFRESH_BEEP;
  const std::string& first = *candidates.begin();
  const std::string shared(first.begin(), std::ranges::mismatch(first, *candidates.rbegin()).in1);
  if (shared.size() > stem.size()) {
    el_insertstr(editor_, shared.substr(stem.size()).c_str());
    return CC_REFRESH;
  }
  if (candidates.size() == 1) return CC_REFRESH;
  std::cout << '\n' << printable(join({candidates.begin(), candidates.end()}, "  ")) << std::endl;
  return CC_REDISPLAY;
}

}  // namespace kr::cli
