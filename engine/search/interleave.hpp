// A table is bound by memory latency, so many lookups are kept under way at once. One that needs memory asks for it
// and goes to the back of a queue, and so never waits.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace kr::search {

constexpr size_t kLookupsAtOnce = 32;
constexpr size_t kCacheLineWords = 8;

// `start(index)` makes each of `count` lookups, and asks for its first memory. `pursue(lookup)` takes one as far as it
// can go with what was fetched, and returns whether it is done.
template <class Start, class Pursue>
void interleave(size_t count, Start start, Pursue pursue) {
  std::array<decltype(start(0)), kLookupsAtOnce> queue;
  size_t started = 0;
  for (; started < std::min(count, kLookupsAtOnce); ++started) queue[started] = start(started);
  for (size_t turn = 0, queued = started; turn < queued; ++turn) {
    auto lookup = queue[turn % kLookupsAtOnce];
    if (!pursue(lookup)) {
      queue[queued++ % kLookupsAtOnce] = lookup;
    } else if (started < count) {
      queue[queued++ % kLookupsAtOnce] = start(started++);
    }
  }
}

}  // namespace kr::search
