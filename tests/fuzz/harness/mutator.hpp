// Small random changes that mostly leave an input well formed, so that it gets past the reader.
#pragma once

#include <cstdint>
#include <string>

namespace nacre::test {

/// Changes operands and opcodes, and adds, moves or drops whole instructions. Lengths stay right.
std::string mutate_spirv(const std::string& bytes, std::uint32_t seed);
/// Changes words, numbers and lines.
std::string mutate_text(std::string text, std::uint32_t seed);

}  // namespace nacre::test
