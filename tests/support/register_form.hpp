#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>

namespace nacre::test {

/// An environment variable that holds a number.
inline std::uint64_t number_setting(const char* name, std::uint64_t fallback) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return text != nullptr ? std::stoull(text) : fallback;
}

inline std::size_t count_op_phis(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t op_phi = 245;
  std::size_t count = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16U) count += (words[at] & 0xffffU) == op_phi ? 1 : 0;
  return count;
}

}  // namespace nacre::test
