#include <csignal>
#include <iostream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands.hpp"
#include "cli/stale_reports.hpp"

namespace {

using kr::cli::Exit;

// Each slice of a cluster gets a Z3 context, whose tables would otherwise come fresh from the kernel, a page at a time.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kLargestKept = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargestKept);
#endif
}

kr::cli::Arguments arguments_in(const std::vector<std::string>& words) {
  try {
    kr::cli::Arguments arguments = kr::cli::parse_arguments(words);
    if (arguments.command != kr::cli::Command::Print) kr::cli::discard_stale_reports(words);
    return arguments;
  } catch (const kr::InputError&) {
    kr::cli::discard_stale_reports(words);
    throw;
  }
}

Exit run_and_report_failure(const std::vector<std::string>& words) {
  try {
    return kr::cli::run(arguments_in(words));
  } catch (const kr::InputError& error) {
    std::cerr << error.what() << '\n';
    return Exit::BadInput;
  } catch (const std::bad_alloc&) {
    std::cerr << "inconclusive: the system refused kuberace more memory\n";
    return Exit::Inconclusive;
  } catch (const std::exception& error) {
    std::cerr << "internal error: " << error.what() << "\nThis is a fault in kuberace, so there is no verdict.\n";
    return Exit::Internal;
  }
}

}  // namespace

int main(int count, char** words) {
  keep_freed_memory();
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on file size is an error like a full disk.
  return static_cast<int>(run_and_report_failure({words + 1, words + count}));
}
