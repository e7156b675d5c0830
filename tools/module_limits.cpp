#include "module_limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "files.hpp"

namespace nacre::tool {
namespace {

struct Environment {
  std::string_view name;
  std::uint32_t spirv_minor;  // the newest 1.x that it takes
};

constexpr auto environments = std::to_array<Environment>({
    {"vulkan1.0", 0},
    {"vulkan1.1", 3},
    {"vulkan1.1spv1.4", 4},
    {"vulkan1.2", 5},
    {"vulkan1.3", 6},
    {"vulkan1.4", 6},
    {"spv1.0", 0},
    {"spv1.1", 1},
    {"spv1.2", 2},
    {"spv1.3", 3},
    {"spv1.4", 4},
    {"spv1.5", 5},
    {"spv1.6", 6},
    {"opengl4.0", 0},
    {"opengl4.1", 0},
    {"opengl4.2", 0},
    {"opengl4.3", 0},
    {"opengl4.5", 0},
});

std::string describe(std::uint32_t version) { return fmt::format("{}.{}", version >> 16U, version >> 8U & 0xffU); }

}  // namespace

void ModuleLimits::declare(CommandLine& line) {
  const auto take = [this, &line](const std::string& name) {
    const auto environment = std::ranges::find(environments, name, &Environment::name);
    if (environment == environments.end()) {
      std::string known;
      for (const Environment& other : environments) known.append(known.empty() ? "" : ", ").append(other.name);
      line.fail(fmt::format("'--target-env' takes one of {}, not '{}'", known, name));
    }
    environment_ = name;
    version_ = 1U << 16U | environment->spirv_minor << 8U;
  };
  line.add({"--target-env", "ENV", "Refuse a module whose SPIR-V version is too new for ENV, such as vulkan1.1", take,
            true});
  line.add("--max-id-bound", "N", id_bound_, "Refuse to write a module whose id bound is above N");
}

void ModuleLimits::check_version(const Shader& shader, const std::string& file) const {
  if (shader.spirv_version() > version_)
    throw Failure{file, Error(fmt::format("the module is SPIR-V {}, but {} takes at most {}",
                                          describe(shader.spirv_version()), environment_, describe(version_)))};
}

void ModuleLimits::check_id_bound(std::span<const std::uint32_t> words, const std::string& file) const {
  if (const std::uint32_t bound = words[3]; bound > id_bound_)
    throw Failure{file, Error(fmt::format("the result's id bound is {}, above --max-id-bound={}", bound, id_bound_))};
}

}  // namespace nacre::tool
