// The speed limit for scale_down.kr (fix = Barrier): a search written by hand for
// that one model, with a pre-sized table, prefetching, no traces and no language in between.
//   g++ -std=c++20 -O3 -march=native -pthread -DN=3 -DP=3 [-DSYM] ceiling.cpp -o ceiling
//   ./ceiling THREADS LOG2_SLOTS
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#ifndef N
#define N 3
#endif
#ifndef P
#define P 3
#endif

// It is a yardstick, so it stays as it was tuned.
// NOLINTBEGIN(readability-implicit-bool-conversion,readability-isolate-declaration)
// NOLINTBEGIN(readability-function-cognitive-complexity,modernize-avoid-c-arrays)
using u64 = std::uint64_t;
enum { Absent, Pending, Assumed, Bound, Running, Failed };
enum { Live, Tainted, Deleted };
enum { Idle, Chosen, Waiting, Cleared };

// Bits: failures 2 | per node: status 2, stage 2, open 1, busy 1 | per pod: phase 3, restarts 1, node 3.
constexpr int node_at(int n) { return 2 + 6 * n; }
constexpr int pod_at(int p) { return 2 + 6 * N + 7 * p; }
static_assert(pod_at(P) < 64);
constexpr u64 put(u64 s, int at, int bits, u64 v) { return (s & ~(((1ULL << bits) - 1) << at)) | v << at; }

static u64* successors(u64 s, u64* out) {
  const u64 failures = s & 3;
  unsigned open = 0, deleted = 0, occupied = 0, in_flight = 0, phases = 0;
  for (int n = 0; n < N; ++n) {
    open |= (s >> (node_at(n) + 4) & 1) << (n + 1);
    deleted |= unsigned((s >> node_at(n) & 3) == Deleted) << (n + 1);
  }
  for (int p = 0; p < P; ++p) {
    const int at = pod_at(p);
    const unsigned phase = s >> at & 7, node = s >> (at + 4) & 7;
    phases |= 1U << phase;
    switch (phase) {
      case Absent:
        if (failures < 2) *out++ = put(s, at, 3, Pending);
        break;
      case Pending:
        for (u64 n = 1; n <= N; ++n)
          if (open >> n & 1) *out++ = put(s, at, 7, Assumed | n << 4);
        break;
      case Assumed:
        in_flight |= 1U << node;
        *out++ = put(s, at, 3, Bound);
        break;
      case Bound:
        occupied |= 1U << node;
        if (!(deleted >> node & 1)) *out++ = put(s, at, 3, Running);
        break;
      case Running:
        occupied |= 1U << node;
        if (!(s >> (at + 3) & 1)) *out++ = s | 1ULL << (at + 3);
        *out++ = put(s, at, 3, Failed);
        *out++ = put(s, at, 7, 0);
        break;
      default: *out++ = put(s, at, 7, 0) + (failures < 2);
    }
  }
  if (occupied & deleted) std::abort();
  if (failures == 2 && phases == 1) *out++ = s & ~3ULL;
  for (int n = 0; n < N; ++n) {
    const int at = node_at(n);
    const unsigned status = s >> at & 3, stage = s >> (at + 2) & 3;
    const bool is_open = s >> (at + 4) & 1, busy = s >> (at + 5) & 1, used = occupied >> (n + 1) & 1;
    if (is_open != (status == Live)) *out++ = s ^ 1ULL << (at + 4);
    if (busy != used) *out++ = s ^ 1ULL << (at + 5);
    if (stage == Idle && status == Live && !busy) *out++ = put(s, at + 2, 2, Chosen);
    if (stage == Chosen) *out++ = put(s, at, 4, Tainted | Waiting << 2);
    if (stage == Waiting && !is_open && !(in_flight >> (n + 1) & 1) && busy == used)
      *out++ = busy ? put(s, at, 4, Live) : put(s, at + 2, 2, Cleared);
    if (stage == Cleared) *out++ = put(s, at, 4, Deleted);
    if (status == Deleted && phases >> Pending & 1) *out++ = put(s, at, 2, Live);
  }
  return out;
}

// Exact: a node is identified by its own bits and the multiset of its pods.
[[maybe_unused]] static u64 canonical(u64 s) {
  std::array<u64, N + 1> key{};
  for (int p = 0; p < P; ++p) {
    const u64 pod = s >> pod_at(p) & 127;
    key[pod >> 4] += 1ULL << 3 * ((pod & 7) * 2 + (pod >> 3 & 1));
  }
  std::array<u64, N> nodes;
  for (int n = 0; n < N; ++n) nodes[n] = key[n + 1] << 9 | (s >> node_at(n) & 63) << 3 | (n + 1);
  std::array<u64, N + 1> renamed{};
  u64 result = s & 3;
  for (int n = 0; n < N; ++n) {
    int rank = 0;
    for (int m = 0; m < N; ++m) rank += nodes[m] < nodes[n];
    renamed[n + 1] = rank + 1;
    result |= (nodes[n] >> 3 & 63) << node_at(rank);
  }
  std::array<u64, P> pods;
  for (int p = 0; p < P; ++p) pods[p] = (renamed[s >> (pod_at(p) + 4) & 7] << 4 | (s >> pod_at(p) & 15)) << 3 | p;
  for (int p = 0; p < P; ++p) {
    int rank = 0;
    for (int q = 0; q < P; ++q) rank += pods[q] < pods[p];
    result |= pods[p] >> 3 << pod_at(rank);
  }
  return result;
}

int main(int, char** argv) {
  const int threads = std::atoi(argv[1]), bits = std::atoi(argv[2]);
  const u64 slots = 1ULL << bits, taken = 1ULL << 63;
  auto* table = static_cast<u64*>(mmap(nullptr, slots * 8, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  madvise(table, slots * 8, MADV_HUGEPAGE);
  auto home = [&](u64 s) {
    s *= 0x9E3779B97F4A7C15;
    return (s ^ s >> 32) * 0xD6E8FEB86659FD93 >> (64 - bits);
  };
  auto insert = [&](u64 s, u64 i) {
    for (;; i = (i + 1) & (slots - 1)) {
      std::atomic_ref slot(table[i]);
      u64 seen = slot.load(std::memory_order_relaxed);
      if (!seen && slot.compare_exchange_strong(seen, s | taken, std::memory_order_relaxed)) return true;
      if (seen == (s | taken)) return false;
    }
  };
  u64 first = 0, states = 0, depth = 0;
  for (int n = 0; n < N; ++n) first |= 1ULL << (node_at(n) + 4);
  insert(first, home(first));
  std::atomic<u64> transitions = 0;
  for (std::vector<u64> level{first}; !level.empty(); ++depth) {
    states += level.size();
    std::vector<std::vector<u64>> found(threads);
    std::atomic<u64> cursor = 0;
    auto work = [&](int t) {
      std::vector<u64> mine;
      u64 batch[512], homes[512], fired = 0;
      for (u64 from; (from = cursor.fetch_add(1024)) < level.size();)
        for (u64 i = from, to = std::min<u64>(from + 1024, level.size()); i < to;) {
          u64* end = batch;
          int count = 0;
          while (i < to && count < 128)
            for (end = successors(level[i++], end); batch + count < end; ++count) {
#ifdef SYM
              batch[count] = canonical(batch[count]);
#endif
              __builtin_prefetch(table + (homes[count] = home(batch[count])));
            }
          fired += count;
          for (int k = 0; k < count; ++k)
            if (insert(batch[k], homes[k])) mine.push_back(batch[k]);
        }
      transitions += fired;
      found[t] = std::move(mine);
    };
    {
      std::vector<std::jthread> pool;
      for (int t = 1; t < threads; ++t) pool.emplace_back(work, t);
      work(0);
    }
    level.clear();
    for (auto& part : found) level.insert(level.end(), part.begin(), part.end());
  }
  std::printf("states %lu transitions %lu depth %lu\n", states, transitions.load(), depth - 1);
}
// NOLINTEND(readability-function-cognitive-complexity,modernize-avoid-c-arrays)
// NOLINTEND(readability-implicit-bool-conversion,readability-isolate-declaration)
