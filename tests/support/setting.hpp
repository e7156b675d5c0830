#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace nacre::test {

/// An environment variable's value.
inline std::string setting(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

inline std::uint64_t number_setting(const char* name, std::uint64_t otherwise) {
  return std::stoull(setting(name, std::to_string(otherwise)));
}

}  // namespace nacre::test
