// SPIRV-Tools, in process: the assembler, the disassembler and the validator.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nacre::test {

using Module = std::vector<std::uint32_t>;

/// Flags are those of spirv-as and spirv-val. Throws std::runtime_error for bad text.
Module assemble(std::string_view text, std::string_view flags = "--target-env spv1.3");
std::string disassemble(std::span<const std::uint32_t> words);
/// What spirv-val objects to, or an empty string.
std::string spirv_val(std::span<const std::uint32_t> words, std::string_view flags = "--target-env vulkan1.3");

/// All instructions, and those from each OpFunction to its OpFunctionEnd.
struct InstructionCounts {
  std::size_t all = 0;
  std::size_t in_functions = 0;
};
InstructionCounts count_instructions(std::span<const std::uint32_t> words);

}  // namespace nacre::test
