#pragma once

#include <cstddef>

#include "core/layout.hpp"

namespace kr::search {

using core::Word;

// Zeroed words straight from the kernel, in huge pages if it has them. They cost nothing until they are touched.
class Pages {
 public:
  Pages() = default;
  explicit Pages(size_t words);  // Throws std::bad_alloc.
  ~Pages();
  Pages(Pages&& other) noexcept { *this = static_cast<Pages&&>(other); }
  Pages& operator=(Pages&& other) noexcept;

  [[nodiscard]] Word* data() const { return data_; }
  // Gives some whole pages back. Their words must not be used again.
  void release(size_t first, size_t words);

 private:
  Word* data_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace kr::search
