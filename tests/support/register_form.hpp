#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace nacre::test {

inline std::size_t count_op_phis(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t op_phi = 245;
  std::size_t count = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16U) count += (words[at] & 0xffffU) == op_phi ? 1 : 0;
  return count;
}

}  // namespace nacre::test
