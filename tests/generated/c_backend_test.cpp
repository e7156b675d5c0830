// Compiles what the example back end writes, runs it, and compares its results with the interpreter's.
#include <gtest/gtest.h>

#include "generator/generator.hpp"
#include "generator/random.hpp"
#include "nacre/execute.hpp"
#include "nacre/spirv.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/register_form.hpp"
#include "support/setting.hpp"

namespace nacre::test {
namespace {

constexpr std::size_t buffer_bytes = 1024;

// Reads buffers 0 and 1, which is also the push constants, and writes buffer 0.
constexpr std::string_view harness = R"(
#include <stdio.h>
int main(void) {
  static word memory[2][256];
  if (fread(memory, sizeof memory, 1, stdin) != 1) return 1;
  buffers[0] = memory[0];
  buffers[1] = push_constants = memory[1];
  buffer_sizes[0] = buffer_sizes[1] = sizeof memory[0];
  run_shader();
  return fwrite(memory[0], sizeof memory[0], 1, stdout) != 1;
}
)";

ProcessResult translate(const TemporaryFolder& folder, const Module& words) {
  write_bytes(folder / "in.spv", to_bytes(words));
  return run_process({build_folder() + "/nacre_c_backend", folder / "in.spv"});
}

// Returns how many runs changed the buffer.
unsigned expect_same_in_c(const Module& words) {
  const TemporaryFolder folder;
  const ProcessResult source = translate(folder, words);
  EXPECT_EQ(source.err, "");
  const ProcessResult built =
      run_process({NACRE_COMPILER, "-x", "c", "-std=c99", "-ffp-contract=off", "-", "-lm", "-o", folder / "shader"},
                  source.out + std::string(harness));
  EXPECT_EQ(built.status, 0) << built.err;
  if (built.status != 0) return 0;

  unsigned changed = 0;
  for (unsigned seed = 0; seed < 4; ++seed) {
    Random random(seed);
    Module data(2 * buffer_bytes / 4);
    for (std::uint32_t& word : data) word = seed % 2 == 0 ? random.below(8) : static_cast<std::uint32_t>(random.bits());
    const std::string input = to_bytes(data);
    const std::vector<std::uint8_t> first(input.begin(), input.begin() + buffer_bytes);
    const std::vector<std::uint8_t> second(input.begin() + buffer_bytes, input.end());
    Dispatch dispatch = {.buffers = {{.binding = 0, .bytes = first}, {.binding = 1, .bytes = second}},
                         .push_constants = second};
    EXPECT_EQ(execute(read_spirv(words).value(), dispatch).value().undefined_behavior, "");
    const std::vector<std::uint8_t>& expected = dispatch.buffers[0].bytes;
    EXPECT_EQ(to_words(run_process({folder / "shader"}, input).out),
              to_words(std::string(expected.begin(), expected.end())));
    changed += expected != first ? 1 : 0;
  }
  return changed;
}

TEST(CBackend, RunsTheExample) {
  EXPECT_EQ(expect_same_in_c(compile_glsl_file(source_folder() + "/examples/c_backend/mandelbrot.comp")), 4U);
}

TEST(CBackend, AgreesWithTheInterpreterOnGeneratedPrograms) {
  const GeneratorOptions options = {
      .several_invocations = false, .atomics = false, .other_widths = false, .special_floats = false};
  const std::uint64_t count = number_setting("NACRE_C_PROGRAMS", 40);
  std::uint64_t changed = 0;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    changed += expect_same_in_c(write_spirv(generate_program(seed, options)).value());
  }
  EXPECT_GT(changed, 3 * count);
}

TEST(CBackend, SaysWhatItCannotDo) {
  const TemporaryFolder folder;
  const ProcessResult result =
      translate(folder, compile_glsl_file(source_folder() + "/examples/shaders/histogram.comp"));
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "");
  EXPECT_NE(result.err.find("has no code for: execution_mode"), std::string::npos) << result.err;
}

}  // namespace
}  // namespace nacre::test
