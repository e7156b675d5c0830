#pragma once

#include <string>

#include "support/process.hpp"

namespace nacre::test {

inline bool is_installed(const std::string& program) {
  return run_process({"sh", "-c", R"(command -v "$0")", program}).status == 0;
}

}  // namespace nacre::test
