#include "support/glsl.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "support/paths.hpp"
#include "support/process.hpp"

namespace nacre::test {

Module compile_glsl_file(const std::filesystem::path& path, const std::vector<std::string>& flags) {
  const TemporaryFolder folder;
  std::vector<std::string> command = {glslang_command(), "-V", path.string(), "-o", folder / "out.spv"};
  if (std::ranges::count(flags, "--target-env") == 0) command.insert(command.end(), {"--target-env", "vulkan1.3"});
  command.insert(command.end(), flags.begin(), flags.end());
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw std::runtime_error("glslang: " + result.out + result.err);
  return to_words(read_bytes(folder / "out.spv"));
}

Module compile_glsl(std::string_view source, std::string_view stage, const std::vector<std::string>& flags) {
  const TemporaryFolder folder;
  const std::string path = folder / ("shader." + std::string(stage));
  write_bytes(path, source);
  return compile_glsl_file(path, flags);
}

std::vector<CorpusModule> own_shaders(const std::vector<std::string>& flags) {
  const std::filesystem::directory_iterator entries(source_folder() + "/examples/shaders");
  std::vector<CorpusModule> modules;
  for (const auto& path : std::set<std::filesystem::path>(begin(entries), end(entries)))
    modules.push_back({path.filename().string(), "--target-env vulkan1.3", compile_glsl_file(path, flags)});
  return modules;
}

}  // namespace nacre::test
