// Nacre's own passes. Each group has a file in which one row registers a pass.
#pragma once

#include <array>

#include "nacre/pass.hpp"

namespace nacre {

std::span<const Pass> optimization_passes();
std::span<const Pass> lowering_passes();
std::span<const Pass> extra_passes();
std::span<const Pass> register_passes();

inline auto builtin_passes() {
  return std::array{optimization_passes(), extra_passes(), lowering_passes(), register_passes()};
}

}  // namespace nacre
