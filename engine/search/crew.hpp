// The threads of a search. No two calls at once have the same worker, which counts up from 0.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace kr::search {

class Crew {
 public:
  explicit Crew(size_t size);
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  [[nodiscard]] size_t size() const { return size_; }
  // Once for each worker, but for no more than `most` of them, and always for the first.
  void run(size_t most, const std::function<void(size_t worker)>& work);
  // Once for each task.
  void share(size_t tasks, const std::function<void(size_t worker, size_t task)>& work);

 private:
  struct Threads;

  size_t size_;
  std::unique_ptr<Threads> threads_;
};

int default_thread_count();

}  // namespace kr::search
