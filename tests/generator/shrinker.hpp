// Makes a shader as small as it can while something stays true of it.
#pragma once

#include <functional>

#include "nacre/shader.hpp"

namespace nacre::test {

/// `still_fails` sees only valid shaders. They may loop for ever or compute what is undefined, and it
/// should refuse those.
Shader shrink(Shader shader, const std::function<bool(const Shader&)>& still_fails);

}  // namespace nacre::test
