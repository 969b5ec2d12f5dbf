#pragma once

namespace kr::search {

enum class Backend { Auto, Native, Interpreter };

// None of these changes a verdict or the length of a trace.
struct Options {
  int threads = 0;  // 0 for one on each core.
  bool symmetry = true;
  Backend backend = Backend::Auto;
};

}  // namespace kr::search
