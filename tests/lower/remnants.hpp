// What each lowering removes, said again without the lowerings' own tests for it.
#pragma once

#include <string>
#include <string_view>

#include "nacre/shader.hpp"

namespace nacre::test {

/// The first instruction that the lowering called `pass` should not have left, as text, or nothing.
std::string find_remnant(const Shader& shader, std::string_view pass);

}  // namespace nacre::test
