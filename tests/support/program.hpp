// Runs the built program as a user would, and reads its report.
#pragma once

#include <sys/types.h>

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/folder.hpp"

namespace support {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

struct Setup {
  std::string program = PROGRAM;
  std::string input{};
  std::map<std::string, std::string> environment{};  // On top of the tests' own.
  bool terminal = false;                             // Standard error is a pseudo-terminal instead of a pipe.
  bool interactive = false;  // So are standard input and output, and `err` is all that the screen was sent.
};

struct Outcome {
  int status = 0;  // As a shell gives it: 128 plus the signal, if one killed the program.
  std::string out;
  std::string err;
};

// The program runs in an empty folder of its own, so paths must be absolute.
class Process {
 public:
  explicit Process(const Words& arguments, const Setup& setup = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Waits for `text` on standard error, after what was last awaited. False if the program ends first.
  bool await(const std::string& text);
  // Waits until a line editor has taken over the terminal, and is blocked on it.
  void await_reading() const;
  void type(const std::string& keys) const;
  void interrupt() const;
  void signal(int number) const;
  Outcome finish();

 private:
  bool read_more();

  Folder folder_;
  pid_t pid_ = 0;
  int errors_ = -1;
  std::string err_;
  size_t awaited_ = 0;
};

Outcome run(const Words& arguments, const Setup& setup = {});

// Runs with --format json, and without remedies unless they are asked for. The test fails unless the exit status is
// `status`.
Json report_of(Words arguments, int status, const Setup& setup = {});
// What is printed on standard error. The test fails unless the exit status is 2, with no report.
std::string refusal_of(const Words& arguments, const Setup& setup = {});

Json property_in(const Json& report, const std::string& name);
// Of the property's counterexample, or else of its witness.
Json steps_of(const Json& property);

std::string read_file(const std::string& path);
Words split(const std::string& text);
Words operator+(Words first, const Words& second);

}  // namespace support
