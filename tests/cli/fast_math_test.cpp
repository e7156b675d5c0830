// nacre opt --fast-math.
#include "cli/command.hpp"

namespace nacre::test {
namespace {

constexpr std::string_view adds_zero = R"(nacre 1
spirv 1.3
capability Shader
memory_model Logical, GLSL450
entry_point Fragment, @main, "main", @in, @out
execution_mode @main, OriginUpperLeft
@in: ptr<Input, f32> = variable Input [Location 0]
@out: ptr<Output, f32> = variable Output [Location 0]
fn @main() {
  %x: f32 = load @in
  %y: f32 = fadd %x, 0.0
  store @out, %y
  return
}
)";

TEST_F(Command, AppliesInexactRulesOnlyWithFastMath) {
  EXPECT_THAT(output_of({"opt", "-O", "--emit=ir", "-", "-o", "-"}, adds_zero), HasSubstr("fadd"));
  EXPECT_THAT(output_of({"opt", "-O", "--fast-math", "--emit=ir", "-", "-o", "-"}, adds_zero),
              HasSubstr("store @out, %x"));
}

}  // namespace
}  // namespace nacre::test
