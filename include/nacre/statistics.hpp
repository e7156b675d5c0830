#pragma once

#include <cstddef>

#include "nacre/shader.hpp"

namespace nacre {

/// Counts of what the IR holds.
struct Statistics {
  std::size_t functions = 0;
  std::size_t instructions = 0;  ///< In functions, phis included.
  std::size_t phis = 0;
  std::size_t branches = 0;  ///< Ifs and switches.
  std::size_t loops = 0;
  std::size_t local_variables = 0;
  std::size_t loads = 0;
  std::size_t stores = 0;
};

Statistics count_statistics(const Shader& shader);

}  // namespace nacre
