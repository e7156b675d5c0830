#include "driver/traps.hpp"

#include <algorithm>
#include <random>
#include <sstream>

#include "support/glsl.hpp"
#include "support/paths.hpp"

namespace nacre::test {
namespace {

std::filesystem::path traps_folder() { return source_folder() + "/tests/traps"; }

}  // namespace

std::vector<std::string> trap_names(const std::vector<std::string>& extensions) {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(traps_folder()))
    if (extensions.empty() || std::ranges::count(extensions, file.path().extension().string()) != 0)
      names.push_back(file.path().filename());
  std::ranges::sort(names);
  return names;
}

Module compile_trap(const std::string& name, const std::vector<std::string>& flags) {
  const std::filesystem::path path = traps_folder() / name;
  if (path.extension() == ".spvasm") return assemble(read_bytes(path), "--target-env spv1.4");
  return compile_glsl_file(path, flags);
}

std::string differences(const Words& expected, const Words& actual) {
  if (expected.size() != actual.size()) return "the sizes differ";
  std::ostringstream text;
  for (std::size_t i = 0; i < expected.size(); ++i)
    if (expected[i] != actual[i])
      text << "d[" << std::dec << i << "] is 0x" << std::hex << actual[i] << ", not 0x" << expected[i] << '\n';
  return text.str();
}

DriverInputs trap_inputs(std::uint32_t seed) {
  constexpr std::array<std::uint32_t, 7> extremes = {0, 1, 7, 0x40000000, 0x7fffffff, 0x80000000, 0xffffffff};
  std::mt19937 random(seed);
  Words words(128);
  for (std::uint32_t& word : words)
    word = seed % 4 == 3 ? extremes.at(random() % extremes.size()) : static_cast<std::uint32_t>(random());
  return {.buffers = {{{0, 0}, words}}, .spec_values = {{0, 1 + seed % 16}, {1, seed % 3 + 2}, {2, seed / 2 % 2}}};
}

}  // namespace nacre::test
