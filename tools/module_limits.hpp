// --target-env and --max-id-bound: what a build promises its modules will fit.
#pragma once

#include <span>

#include "command_line.hpp"
#include "nacre/shader.hpp"

namespace nacre::tool {

class ModuleLimits {
 public:
  void declare(CommandLine& line);

  // Each throws a Failure about `file`.
  void check_version(const Shader& shader, const std::string& file) const;
  void check_id_bound(std::span<const std::uint32_t> words, const std::string& file) const;

 private:
  std::string environment_;
  std::uint32_t version_ = UINT32_MAX;
  std::uint32_t id_bound_ = UINT32_MAX;
};

}  // namespace nacre::tool
