#include "search/pages.hpp"

#include <sys/mman.h>

#include <new>
#include <utility>

namespace kr::search {

Pages::Pages(size_t words) : bytes_(words * sizeof(Word)) {
  void* mapped = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  madvise(mapped, bytes_, MADV_HUGEPAGE);
  data_ = static_cast<Word*>(mapped);
}

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void Pages::release(size_t first, size_t words) { madvise(data_ + first, words * sizeof(Word), MADV_DONTNEED); }

Pages& Pages::operator=(Pages&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

}  // namespace kr::search
