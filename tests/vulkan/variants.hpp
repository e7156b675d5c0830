// Versions of a module that leave the driver less to choose.
#pragma once

#include "support/spirv_tools.hpp"

namespace nacre::test {

/// With NoContraction on all float arithmetic.
Module without_contraction(const Module& words);

inline constexpr std::uint32_t undefined_choices = 3;
/// With a value, which differs from choice to choice, for each OpUndef, each unnamed lane of a
/// shuffle, and each local, private and output variable that has no initialiser.
Module with_undefined_chosen(const Module& words, std::uint32_t choice);

}  // namespace nacre::test
