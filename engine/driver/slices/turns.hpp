// Lets several threads run code that is written for one. They take turns, and only what is done `aside` overlaps.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

namespace kr::slices {

class Turns {
 public:
  // Once for each task, in order of starting. After an exception no more are started, and it is thrown from here.
  void share(int threads, size_t tasks, const std::function<void(size_t task)>& work);

  // The work must touch nothing that another task does.
  void aside(const std::function<void()>& work);

  // Until another task has made this true.
  void wait_for(const std::function<bool()>& is_done);

 private:
  std::mutex turn_;
  std::condition_variable_any changed_;
  bool is_shared_ = false;
};

}  // namespace kr::slices
