// Runs the built `nacre` command in a folder of its own.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace nacre::test {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Command : public ::testing::Test {
 protected:
  Command() { write_bytes(in, shader); }

  static ProcessResult nacre(std::vector<std::string> arguments, std::string_view input = {}) {
    arguments.insert(arguments.begin(), nacre_command());
    return run_process(arguments, input);
  }

  /// Standard output of a run that must succeed and say nothing else.
  static std::string output_of(const std::vector<std::string>& arguments, std::string_view input = {}) {
    const ProcessResult result = nacre(arguments, input);
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.err, "");
    return result.out;
  }

  /// The one line of a run that must fail.
  static std::string message_of(const ProcessResult& result) {
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
    return result.err;
  }

  std::ptrdiff_t files_in_folder() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  const std::string source = source_folder() + "/examples/shaders/lighting.frag";
  const std::string shader = to_bytes(compile_glsl_file(source));
  const TemporaryFolder folder;
  const std::string in = folder / "in.spv";
  const std::string out = folder / "out.spv";
};

}  // namespace nacre::test
