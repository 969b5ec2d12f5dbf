#include "search/crew.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>

namespace kr::search {

struct Crew::Threads {
  explicit Threads(size_t size)
      : parallelism(tbb::global_control::max_allowed_parallelism, size), arena(static_cast<int>(size)) {}

  tbb::global_control parallelism;
  tbb::task_arena arena;
};

Crew::Crew(size_t size) : size_(size), threads_(std::make_unique<Threads>(size)) {}
Crew::~Crew() = default;

void Crew::run(size_t most, const std::function<void(size_t worker)>& work) {
  if (std::min(most, size_) <= 1) return work(0);
  threads_->arena.execute([&] { tbb::parallel_for(size_t{0}, std::min(most, size_), work); });
}

void Crew::share(size_t tasks, const std::function<void(size_t worker, size_t task)>& work) {
  std::atomic<size_t> cursor = 0;
  run(tasks, [&](size_t worker) {
    for (size_t task = cursor++; task < tasks; task = cursor++) work(worker, task);
  });
}

int default_thread_count() { return tbb::info::default_concurrency(); }

}  // namespace kr::search
