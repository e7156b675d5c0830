// SPIR-V in and out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre {

/// Reads a module of either byte order, and optimises nothing. An error's place is "word N".
Result<Shader> read_spirv(std::span<const std::uint32_t> words);

/// Writes a module with dense ids, in this machine's byte order. Equal shaders give equal words.
Result<std::vector<std::uint32_t>> write_spirv(const Shader& shader);

}  // namespace nacre
