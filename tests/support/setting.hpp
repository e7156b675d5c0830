#pragma once

#include <cstdlib>
#include <string>

namespace nacre::test {

/// An environment variable's value.
inline std::string setting(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace nacre::test
