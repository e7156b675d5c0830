// One call for most users. docs/library.md has examples, and nacre/nacre.h is the same for C.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nacre/error.hpp"
#include "nacre/optimize.hpp"

namespace nacre {

/// What `nacre opt -O` does, from words to words. Any number of threads may call it at once.
Result<std::vector<std::uint32_t>> optimize_spirv(std::span<const std::uint32_t> words,
                                                  const OptimizeOptions& options = {});

}  // namespace nacre
