// Which random models a test tries. KUBERACE_RANDOM_MODELS says how many, and KUBERACE_RANDOM_SEED where to begin.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace support {

inline std::uint32_t from_environment(const char* variable, std::uint32_t otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : static_cast<std::uint32_t>(std::stoul(text));
}

inline std::uint32_t first_seed() { return from_environment("KUBERACE_RANDOM_SEED", 1); }
inline std::uint32_t model_count(std::uint32_t usually) { return from_environment("KUBERACE_RANDOM_MODELS", usually); }

}  // namespace support
