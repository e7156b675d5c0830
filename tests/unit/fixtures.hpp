// Small shaders for tests of the core, and ways to look into them.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "nacre/shader.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {

using ::testing::HasSubstr;

/// Text IR of a compute shader, as far as its entry point, in six lines.
inline constexpr std::string_view text_header = R"(nacre 1
spirv 1.3
capability Shader
memory_model Logical, GLSL450
entry_point GLCompute, @main, "main"
execution_mode @main, LocalSize 1 1 1
)";

/// Parses `text` after text_header, and adds an empty @main. Throws the Error if it is not valid.
Shader shader_with(std::string_view text);
/// The shader of one function, `fn @f(%a: u32, %b: u32, %c: bool, %d: bool) -> u32`, with this body.
Shader function_with(std::string_view body);

/// The global, function, parameter, phi or instruction with this name. Throws if there is none.
Value named(const Shader& shader, std::string_view name);
/// The first instruction in a function with this operation. Throws if there is none.
Inst first_of(const Shader& shader, Op op);
/// The text of @f between its braces, with the line breaks next to them.
std::string body_text(const Shader& shader);
/// What the validator objects to, or an empty string.
std::string fault_in(const Shader& shader);

/// Writes SPIR-V, and fails the test unless spirv-val accepts it.
Module write_valid(const Shader& shader, std::string_view flags = "--target-env vulkan1.3");
std::size_t count_of(std::string_view text, std::string_view part);

}  // namespace nacre::test
