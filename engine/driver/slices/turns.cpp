#include "driver/slices/turns.hpp"

#include <algorithm>
#include <exception>
#include <thread>
#include <vector>

namespace kr::slices {

// These are plain threads, since a search inside a task of TBB's could take up another task while it has the turn.
void Turns::share(int threads, size_t tasks, const std::function<void(size_t task)>& work) {
  size_t next = 0;
  std::exception_ptr failure;
  const auto take_tasks = [&] {
    const std::scoped_lock lock(turn_);
    while (next < tasks && !failure) {
      try {
        work(next++);
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    }
    changed_.notify_all();
  };
  is_shared_ = true;
  {
    std::vector<std::jthread> others;
    for (size_t started = 1; started < std::min<size_t>(threads, tasks); ++started) others.emplace_back(take_tasks);
    take_tasks();
  }
  is_shared_ = false;
  if (failure) std::rethrow_exception(failure);
}

void Turns::aside(const std::function<void()>& work) {
  if (!is_shared_) return work();
  changed_.notify_all();
  turn_.unlock();
  try {
    work();
  } catch (...) {
    turn_.lock();
    throw;
  }
  turn_.lock();
}

void Turns::wait_for(const std::function<bool()>& is_done) {
  if (is_done()) return;
  changed_.notify_all();
  changed_.wait(turn_, is_done);
}

}  // namespace kr::slices
