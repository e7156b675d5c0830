// vkcube, a packaged Vulkan program, on lavapipe with its shaders optimised.
#include <set>

#include "adoption/programs.hpp"
#include "cli/command.hpp"

namespace nacre::test {
namespace {

namespace fs = std::filesystem;

class Vkcube : public Command {
 protected:
  void SetUp() override {
    for (const char* program : {"vkcube", "Xvfb"})
      if (!is_installed(program)) GTEST_SKIP() << program << " is not on PATH";
    if (!fs::exists(NACRE_CLIENT_SHIM) || !fs::exists(NACRE_LAVAPIPE_ICD))
      GTEST_SKIP() << "Vulkan or lavapipe is missing";
    fs::create_directory(folder / "seen");
  }

  /// The pixels of one frame, on an X server of its own.
  std::string draw() const {
    constexpr const char* script = R"(cd "$0" && rm -f picture.xwd display && mkfifo display || exit
        Xvfb -displayfd 3 -nolisten tcp -screen 0 500x500x24 -nocursor -fbdir . 3>display &
        trap 'kill $!; wait' EXIT
        read -r number <display &&
        DISPLAY=:$number LD_PRELOAD=$1 VK_DRIVER_FILES=$2 VK_ICD_FILENAMES=$2 vkcube --c 1 --width 500 --height 500)";
    const ProcessResult result =
        run_process({"sh", "-c", script, folder.path(), NACRE_CLIENT_SHIM, NACRE_LAVAPIPE_ICD});
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    const std::string dump = read_bytes(folder / "picture.xwd");
    return dump.substr(dump.size() - std::size_t{500} * 500 * 4);
  }
};

TEST_F(Vkcube, DrawsTheSamePicture) {
  const std::string original = draw();
  const Module pixels = to_words(original);
  EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), 100U) << "there is no textured cube";

  const std::string fragment = folder / "use/1.spv";
  for (const char* level : {"-Os", "-O"}) {
    output_of({"opt", level, folder / "seen", "-o", folder / "use"});
    EXPECT_LT(fs::file_size(fragment), fs::file_size(folder / "seen/1.spv"));
    EXPECT_TRUE(draw() == original) << level;
  }

  // The driver does get these shaders: a wrong one shows.
  std::string text = output_of({"print", fragment});
  text.replace(text.find("fmax"), 4, "fmin");
  output_of({"opt", "-", "-o", fragment}, text);
  EXPECT_FALSE(draw() == original);
}

}  // namespace
}  // namespace nacre::test
