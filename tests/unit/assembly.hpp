// SPIR-V for the reader's tests, from assembly text.
#pragma once

#include <string>

#include "nacre/spirv.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {

/// The parts of a compute shader that has a function `%f(%a, %b, %c, %d)`, as in function_with().
struct Assembly {
  std::string body = "OpReturnValue %a";  ///< What follows the label %entry.
  std::string features = {};              ///< Capabilities, extensions and imports.
  std::string addressing = "Logical";
  std::string debug = {};  ///< Strings and names.
  std::string decorations = {};
  std::string globals = {};
  std::string trailer = {};  ///< What follows the functions.

  Module words() const {
    return assemble("OpCapability Shader\n" + features + "\nOpMemoryModel " + addressing + R"( GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        )" + debug + R"(
        OpName %f "f"  OpName %a "a"  OpName %b "b"  OpName %c "c"  OpName %d "d"
        )" + decorations +
                    R"(
        %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0  %one = OpConstant %uint 1
        %main_type = OpTypeFunction %void
        %f_type = OpTypeFunction %uint %uint %uint %bool %bool
        )" + globals +
                    R"(
        %main = OpFunction %void None %main_type  %start = OpLabel  OpReturn  OpFunctionEnd
        %f = OpFunction %uint None %f_type
        %a = OpFunctionParameter %uint  %b = OpFunctionParameter %uint
        %c = OpFunctionParameter %bool  %d = OpFunctionParameter %bool
        %entry = OpLabel
        )" + body + "\nOpFunctionEnd\n" +
                    trailer);
  }
};

/// The reader's message for a module, or "read".
inline std::string reader_outcome(const Module& words) {
  const Result<Shader> shader = read_spirv(words);
  return shader ? "read" : shader.error().message();
}

}  // namespace nacre::test
