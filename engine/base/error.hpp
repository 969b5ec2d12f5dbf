// The two ways a run can fail: the input is at fault (exit 2), or kuberace is (exit 4).
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace kr {

struct SourceFile {
  std::string name;
  std::string text;
};

// Lines and columns count from 1, columns in characters. Line 0 stands for the whole file.
struct Span {
  std::shared_ptr<const SourceFile> file;
  int line = 0;
  int column = 0;
  int length = 1;
};

inline bool same_site(const Span& a, const Span& b) {
  return a.file == b.file && a.line == b.line && a.column == b.column;
}

struct Diagnostic {
  std::string code;  // Stable and in kebab-case, for scripts and for searching the manual.
  std::string message;
  Span span{};
  std::string hint{};
};

// "file:line:column: error[code]: message", then the source line, a caret and the hint.
std::string render(const Diagnostic& diagnostic);

class InputError : public std::runtime_error {
 public:
  explicit InputError(Diagnostic diagnostic);
  [[nodiscard]] const Diagnostic& diagnostic() const { return *diagnostic_; }

 private:
  std::shared_ptr<const Diagnostic> diagnostic_;
};

class InternalError : public std::logic_error {
  using std::logic_error::logic_error;
};

[[noreturn]] void refuse(std::string code, std::string message, Span span = {}, std::string hint = {});

}  // namespace kr
