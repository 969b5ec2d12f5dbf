#pragma once

namespace kr::search {

class Checkpoint;
class Peers;

enum class Backend { Auto, Native, Interpreter };

// None of these changes a verdict or the length of a trace.
struct Options {
  int threads = 0;  // 0 for one on each core.
  bool symmetry = true;
  Backend backend = Backend::Auto;
  // At most one of these two.
  Checkpoint* checkpoint = nullptr;
  Peers* peers = nullptr;
};

}  // namespace kr::search
