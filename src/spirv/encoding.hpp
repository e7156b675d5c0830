// The few numbers of SPIR-V's binary form that the grammar tables do not give.
#pragma once

#include <cstdint>
#include <string_view>

namespace nacre::spirv {

inline constexpr std::uint32_t magic_number = 0x07230203;
inline constexpr std::uint32_t header_words = 5;
inline constexpr std::uint32_t newest_version = 0x10600;
inline constexpr std::uint32_t max_instruction_words = 0xffff;
inline constexpr std::string_view glsl_set_name = "GLSL.std.450";

constexpr std::uint32_t opcode_of(std::uint32_t first_word) { return first_word & 0xffffU; }
constexpr std::uint32_t word_count_of(std::uint32_t first_word) { return first_word >> 16U; }

}  // namespace nacre::spirv
