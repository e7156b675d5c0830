#pragma once

#include <string_view>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre {

/// Reads the bytes of a file that holds SPIR-V or text IR. For anything else, such as GLSL or
/// SPIR-V assembly, the error says what it seems to be.
Result<Shader> load_shader(std::string_view bytes);

}  // namespace nacre
