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

/// Which OpPhi instructions come out.
enum class Phis : std::uint8_t {
  Fewest,      ///< Those with more than one value. A function in register form gets none.
  LoopClosed,  ///< Also one for each result of a loop, so that a value leaves a loop only by a phi.
  None,        ///< Variables take their place, as they do that of registers.
};

struct WriteOptions {
  Phis phis = Phis::Fewest;
};

/// Writes a module with dense ids, in this machine's byte order. Equal shaders give equal words.
Result<std::vector<std::uint32_t>> write_spirv(const Shader& shader, const WriteOptions& options = {});
/// The same, but it may use the shader up, which for register form halves the memory.
Result<std::vector<std::uint32_t>> write_spirv(Shader&& shader, const WriteOptions& options = {});

}  // namespace nacre
