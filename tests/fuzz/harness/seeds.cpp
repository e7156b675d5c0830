#include "fuzz/harness/seeds.hpp"

#include <set>

#include "generator/generator.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "support/glsl.hpp"
#include "support/pass_case_frame.hpp"
#include "support/paths.hpp"

namespace nacre::test {
namespace {

std::set<std::filesystem::path> files_under(const std::string& folder) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() + folder))
    if (entry.is_regular_file()) files.insert(entry.path());
  return files;
}

std::vector<Module> compiled_shaders() {
  std::vector<Module> modules;
  for (const CorpusModule& module : own_shaders({"-gV"})) modules.push_back(module.words);
  for (const CorpusModule& module : own_shaders({"-g", "--target-env", "vulkan1.0"})) modules.push_back(module.words);
  for (const char* folder : {"/tests/traps", "/tests/lower/shaders"})
    for (const std::filesystem::path& path : files_under(folder))
      modules.push_back(path.extension() == ".spvasm" ? assemble(read_bytes(path), "--target-env spv1.4")
                                                      : compile_glsl_file(path));
  return modules;
}

// What comes before the expectation, with the frame that the runner would put around it.
Shader input_of_pass_case(const std::string& text) {
  const std::string input = text.substr(0, text.find("\n---"));
  return PassCaseFrame(input, "4").shader();
}

}  // namespace

std::vector<std::string> fuzz_seeds(bool as_text) {
  std::vector<std::string> seeds;
  const auto add = [&](const Shader& shader) {
    if (as_text) return seeds.push_back(print_text(shader));
    if (Result<Module> words = write_spirv(shader)) seeds.push_back(to_bytes(*words));
  };
  for (const Module& words : compiled_shaders()) {
    Shader shader = read_spirv(words).value();
    as_text ? add(shader) : seeds.push_back(to_bytes(words));
    optimization_pipeline().run(shader).value();  // which makes phis
    add(shader);
  }
  for (const std::filesystem::path& path : files_under("/tests/passes"))
    if (path.extension() == ".nacre") add(input_of_pass_case(read_bytes(path)));
  add(parse_text(read_bytes(source_folder() + "/tests/unit/every_syntax.nacre")).value());
  for (std::uint64_t seed = 0; seed < 40; ++seed) add(generate_program(seed, {.statements = 6}));
  return seeds;
}

}  // namespace nacre::test
