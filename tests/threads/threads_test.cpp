// Threads that share an input, a pipeline and a prepared module. `./dev threads` runs these under ThreadSanitizer.
#include <gtest/gtest.h>

#include <future>

#include "nacre/compile.hpp"
#include "nacre/nacre.h"
#include "nacre/nacre.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/verify.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace nacre::test {
namespace {

// Each thread must get what one thread alone gets.
template <class Job>
void expect_the_same_on_every_thread(int repeats, Job job) {
  std::vector<std::future<decltype(job())>> results(6);
  for (auto& result : results) {
    result = std::async(std::launch::async, [&] {
      auto first = job();
      for (int i = 1; i < repeats; ++i) EXPECT_TRUE(job() == first);
      return first;
    });
  }
  const auto expected = job();
  for (auto& result : results) EXPECT_TRUE(result.get() == expected);
}

class Threads : public ::testing::Test {
 protected:
  const Module input = compile_glsl_file(source_folder() + "/examples/shaders/lighting.frag");
};

TEST_F(Threads, OptimiseOneInput) {
  expect_the_same_on_every_thread(30, [&] { return optimize_spirv(input).value(); });
}

TEST_F(Threads, SpecialiseOnePreparedModule) {
  NacrePrepared* prepared = nullptr;
  NacreOutput unused = {};
  ASSERT_EQ(nacre_prepare(input.data(), input.size(), nullptr, &prepared, &unused), NACRE_SUCCESS);
  const auto variant = [&](const char* cuts_out) {
    const NacreSpecValue value = {"0", cuts_out};
    NacreOutput output = {};
    EXPECT_EQ(nacre_specialize(prepared, &value, 1, &output), NACRE_SUCCESS);
    Module words(output.words, output.words + output.word_count);
    nacre_free_output(&output);
    return words;
  };
  expect_the_same_on_every_thread(30, [&] { return std::pair(variant("true"), variant("false")); });
  EXPECT_NE(variant("true"), variant("false"));
  nacre_free_prepared(prepared);
}

TEST_F(Threads, CopyOneShaderAndRunOnePipeline) {
  const Pipeline pipeline = target_pipeline(find_target("scalar").value());
  Shader shared = read_spirv(input).value();
  simplify(shared);  // which leaves operands that a reader would shorten
  expect_the_same_on_every_thread(2, [&] {
    Shader after = shared;
    const Shader before = after;
    pipeline.run(after).value();
    compile(after).value();
    EXPECT_EQ(verify(before, after, {.seeds = 1}).outcome, Outcome::Same);
    return print_text(parse_text(print_text(after)).value());
  });
}

TEST_F(Threads, HandAShaderToAnotherThread) {
  Shader shader = std::async(std::launch::async, [&] { return read_spirv(input).value(); }).get();
  optimization_pipeline().run(shader).value();
  const auto write = [](Shader own) { return write_spirv(std::move(own)).value(); };
  EXPECT_EQ(std::async(std::launch::async, write, std::move(shader)).get(), optimize_spirv(input).value());
}

TEST_F(Threads, TheCommandWorksThroughAFolder) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder / "in");
  for (int i = 0; i < 40; ++i)
    write_bytes(folder / ("in/" + std::to_string(i) + ".spv"), i % 10 == 9 ? "damaged" : to_bytes(input));
  const ProcessResult result =
      run_process({nacre_command(), "opt", "-O", "--stats", "--jobs=6", folder / "in", "-o", folder / "out"});
  EXPECT_EQ(result.status, 1) << result.err;  // ThreadSanitizer would make it 66
  for (int i = 0; i < 9; ++i)
    EXPECT_EQ(to_words(read_bytes(folder / ("out/" + std::to_string(i) + ".spv"))), optimize_spirv(input).value());
}

}  // namespace
}  // namespace nacre::test
