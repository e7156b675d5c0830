// Takes Nacre as a new user would: from its packages, and by FetchContent. Nothing is installed on
// the system: the packages are unpacked in a temporary folder.
#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "nacre/nacre.h"
#include "nacre/nacre.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace nacre::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

class Package : public ::testing::Test {
 protected:
  Package() {
    write_bytes(folder / "in.spv", to_bytes(input));
    fs::create_directory(folder / "examples");
    for (const char* part : {"examples/embed", "examples/shaders"})
      fs::copy(fs::path(source_folder()) / part, folder / part);
  }

  /// Runs a script that must succeed, in the temporary folder. The package's files are under usr/.
  std::string shell(const std::string& script) const {
    const ProcessResult result =
        run_process({"bash", "-euo", "pipefail", "-c",
                     R"(cd "$1"; source=$2 build=$3 glslang=$4 PATH=$PWD/usr/bin:$PATH; )" + script, "bash",
                     folder.path(), source_folder(), build_folder(), glslang_command()});
    if (result.status != 0) throw std::runtime_error(script + "\n" + result.out + result.err);
    return result.out;
  }

  void install() const { shell(R"(cmake --install "$build" --prefix usr --strip)"); }

  void expect_optimizes(const std::string& command, const OptimizeOptions& options = {}) const {
    EXPECT_EQ(to_words(shell("rm -f out.spv; " + command + "; cat out.spv")), optimize_spirv(input, options).value())
        << command;
  }

  void expect_example_works(const std::string& build) const {
    const OptimizeOptions cut_out = {.spec_values = {{"CUT_OUT", "true"}}};
    expect_optimizes(build + "/optimize_cpp in.spv out.spv CUT_OUT=true", cut_out);
    expect_optimizes(build + "/optimize_c in.spv out.spv 0 true", cut_out);
    const Module shader = to_words(shell("cat " + build + "/shaders/lighting.frag.spv"));
    EXPECT_EQ(spirv_val(shader, "--target-env vulkan1.1"), "");
    EXPECT_THAT(disassemble(shader), Not(HasSubstr("OpFunctionCall")));
  }

  const Module input = compile_glsl_file(source_folder() + "/examples/shaders/lighting.frag");
  const TemporaryFolder folder;
};

TEST_F(Package, TheDebHasACommandThatNeedsOnlyTheSystem) {
  if (shell("type -P dpkg-shlibdeps || true").empty()) GTEST_SKIP() << "making a .deb needs dpkg-dev";
  shell(R"(cpack --config "$build/CPackConfig.cmake" -G DEB -B "$PWD"; dpkg-deb --extract nacre_*.deb .)");
  expect_optimizes("env -i usr/bin/nacre opt -O in.spv -o out.spv");
  expect_optimizes("env -i usr/bin/nacre-opt -O in.spv -o out.spv");
  EXPECT_THAT(shell("dpkg-deb --field nacre_*.deb Depends"), HasSubstr("libc6"));
  EXPECT_THAT(shell("readelf --dynamic usr/bin/nacre usr/lib*/libnacre.so"), Not(HasSubstr("PATH")));
}

TEST_F(Package, TheTarballServesCAndPythonFromAnywhere) {
  shell(R"(cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$PWD"; mkdir usr; tar xf nacre-*.tar.gz -C usr --strip 1
    export PKG_CONFIG_PATH=$(echo "$PWD"/usr/lib*/pkgconfig)
    cc -std=c99 -Wall -Wextra -pedantic -Werror examples/embed/optimize.c $(pkg-config --cflags --libs nacre) -o shared
    cc -static examples/embed/optimize.c $(pkg-config --static --cflags --libs nacre) -o static)");
  const std::string with_library = "LD_LIBRARY_PATH=$(echo usr/lib*) ";
  expect_optimizes(with_library + "./shared in.spv out.spv");
  expect_optimizes("./static in.spv out.spv");
  expect_optimizes(with_library + "python3 examples/embed/optimize.py in.spv out.spv");
  EXPECT_THAT(shell("! " + with_library + "python3 examples/embed/optimize.py shared out.spv 2>&1"),
              HasSubstr("word 0: this is not a SPIR-V module"));
}

TEST_F(Package, TheSharedLibraryIsSmallAndExportsOnlyThePublicApi) {
  install();
  EXPECT_LT(shell("cat usr/lib*/libnacre.so").size(), 2'000'000U);
  const std::string symbols = shell("nm --dynamic --defined-only --demangle --just-symbols usr/lib*/libnacre.so");
  for (const char* name : {"nacre_optimize", "nacre::optimize_spirv(", "nacre::Value::set_arg(", "for nacre::Error"})
    EXPECT_THAT(symbols, HasSubstr(name));
  for (const char* name : {"\nstd::", "nacre::spirv::", "nacre::grammar::", "nacre::text::", "nacre::find_fault"})
    EXPECT_EQ(symbols.find(name), std::string::npos) << name;
  shell("c++ -std=c++20 -Iusr/include examples/embed/optimize.cpp usr/lib*/libnacre.so -o program");
  expect_optimizes("LD_LIBRARY_PATH=$(echo usr/lib*) ./program in.spv out.spv");
}

TEST_F(Package, TheInstalledHeadersNeedNothingElse) {
  install();
  shell(R"(cd usr/include; printf '#include <%s>\n' nacre/*.h* | c++ -std=c++20 -I. -fsyntax-only -x c++ -)");
}

TEST_F(Package, FindPackageBuildsTheExample) {
  install();
  shell(
      R"(cmake -S examples/embed -B out -DCMAKE_PREFIX_PATH="$PWD/usr" -DNACRE_GLSLANG="$glslang"; cmake --build out)");
  expect_example_works("out");
}

TEST_F(Package, ShadersAreMadeAgainExactlyWhenWhatTheyNeedChanges) {
  install();
  fs::create_directories(folder / "my game/parts");
  write_bytes(folder / "my game/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(game CXX)
    find_package(nacre REQUIRED)
    add_custom_target(game ALL)
    nacre_add_shaders(game SOURCES a.frag INCLUDE_DIRECTORIES parts DEFINITIONS SCALE=2.0)
    nacre_add_shaders(game SOURCES ../in.spv OUTPUT_DIRECTORY small OPTIONS -O --trim-interface))");
  write_bytes(folder / "my game/a.frag", R"(#version 450
    #extension GL_GOOGLE_include_directive : require
    #include "level.glsl"
    layout(location = 0) out float colour;
    void main() { colour = level() * SCALE; })");
  const auto build_with_level = [&](const std::string& level) {
    write_bytes(folder / "my game/parts/level.glsl", "float level() { return " + level + "; }\n");
    return shell("cmake --build out; nacre print out/shaders/a.frag.spv");
  };
  shell(R"(cmake -S "my game" -B out -DCMAKE_PREFIX_PATH="$PWD/usr" -DNACRE_GLSLANG="$glslang")");
  EXPECT_THAT(build_with_level("3.0"), HasSubstr("store @colour, 6.0"));
  expect_optimizes("cp out/small/in.spv out.spv", {.trim_interface = true});
  EXPECT_THAT(shell("cmake --build out"), Not(HasSubstr("Optimising")));
  const std::string rebuilt = build_with_level("4.0");
  EXPECT_THAT(rebuilt, HasSubstr("store @colour, 8.0"));
  EXPECT_THAT(rebuilt, Not(HasSubstr("Optimising in")));
  EXPECT_THAT(shell("touch usr/bin/nacre; cmake --build out"), HasSubstr("Optimising in"));
}

TEST_F(Package, TheManualAndTheCompletionKnowTheFlags) {
  install();
  const std::string manual = read_bytes(folder / "usr/share/man/man1/nacre.1");
  EXPECT_THAT(manual, HasSubstr(std::string("nacre ") + nacre_version()));
  EXPECT_THAT(manual, HasSubstr(".TP\n\\fB\\&\\-\\-trim\\-interface"));
  const auto complete = [&](const std::string& words) {
    return shell("set +e; source usr/share/bash-completion/completions/nacre; COMP_WORDS=(" + words + R"()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _nacre "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
      echo -n "${COMPREPLY[*]}")");
  };
  EXPECT_EQ(complete("nacre pri"), "print");
  EXPECT_EQ(complete("nacre opt --trim-i"), "--trim-interface");
  EXPECT_EQ(complete("nacre-opt --emit = i"), "ir");
  EXPECT_EQ(complete("nacre opt --passes inline,trim-i"), "inline,trim-interface");
  EXPECT_EQ(complete("nacre opt -o ''"), "");
}

// It builds in a fixed place, so that a compiler cache can serve the next run.
TEST_F(Package, FetchContentBuildsTheExampleFromGit) {
  if (std::getenv("NACRE_SLOW_TESTS") == nullptr) GTEST_SKIP() << "it compiles Nacre again: set NACRE_SLOW_TESTS=1";
  shell(R"sh(git init --quiet --initial-branch main repository
    cp -r "$source"/{CMakeLists.txt,cmake,include,src,tools} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit --quiet -m Nacre
    rm -rf "$build/fetched"
    cmake -S examples/embed -B "$build/fetched" -DNACRE_GIT="file://$PWD/repository" -DNACRE_GLSLANG="$glslang" \
      $(sed -nE 's/^(NACRE_GRAMMAR_DIR|CMAKE_CXX_COMPILER_LAUNCHER):/-D&/p' "$build/CMakeCache.txt")
    cmake --build "$build/fetched" --parallel 2)sh");
  expect_example_works(R"("$build/fetched")");
}

}  // namespace
}  // namespace nacre::test
