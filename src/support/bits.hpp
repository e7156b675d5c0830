// Integers of 1 to 64 bits, held zero-extended in 64.
#pragma once

#include <cstdint>

namespace nacre {

constexpr std::uint64_t low_mask(std::uint32_t width) { return width >= 64 ? ~0ULL : (1ULL << width) - 1; }

constexpr std::int64_t sign_extend(std::uint64_t bits, std::uint32_t width) {
  return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

}  // namespace nacre
