#pragma once

#include <optional>
#include <string>

#include "nacre/shader.hpp"

namespace nacre {

struct Fault {
  Value where;
  std::string what;
};

/// The first place where the shader breaks a rule of the IR.
std::optional<Fault> find_fault(const Shader& shader);

}  // namespace nacre
