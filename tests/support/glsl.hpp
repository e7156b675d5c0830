// GLSL to SPIR-V, through the glslang command. Each function throws std::runtime_error for bad source.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/corpus.hpp"

namespace nacre::test {

/// The file's extension gives the stage. The target is Vulkan 1.3, unless `flags` name another.
Module compile_glsl_file(const std::filesystem::path& path, const std::vector<std::string>& flags = {});
/// `stage` is such an extension: "comp", "frag".
Module compile_glsl(std::string_view source, std::string_view stage, const std::vector<std::string>& flags = {});

/// The shaders of examples/shaders, in the order of their names.
std::vector<CorpusModule> own_shaders(const std::vector<std::string>& flags = {});

}  // namespace nacre::test
