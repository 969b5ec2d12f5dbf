// libFuzzer's way into the readers; scripts/fuzz runs it. Any input may be refused, and none may do anything worse.
//
// It works in the current folder, which has the files that a scenario may name. The input is a .kr model if
// FUZZ_MODELS is set, and otherwise YAML: manifests, or a scenario.
#include <cstdlib>
#include <fstream>
#include <regex>

#include "kube/scenario/subject.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"

namespace {

// A scenario can name any path, and the fuzzer should not wander through the machine's files or wait for a terminal.
bool could_leave_the_folder(const std::string& text) {
  static const std::regex way_out(R"(\.\.|\\|(^|[^[:alnum:]])/|\x00)");
  return std::regex_search(text, way_out);
}

void load(const std::string& text) {
  static const kr::Files files;
  if (text.find("cenario") != std::string::npos && could_leave_the_folder(text)) return;
  std::ofstream("input.yaml", std::ios::binary) << text;
  kr::kube::load({.targets = {"input.yaml"}, .every_variant = true}, files);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  static const bool is_model = std::getenv("FUZZ_MODELS") != nullptr;
  const std::string text(bytes, size);
  try {
    if (is_model) {
      kr::compile::compile(kr::syntax::parse_program("input.kr", text));
    } else {
      load(text);
    }
  } catch (const kr::InputError&) {
    return 0;
  }
  return 0;
}
