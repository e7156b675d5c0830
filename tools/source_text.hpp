#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "nacre/shader.hpp"

namespace nacre::tool {

/// The source code that a module carries, in OpSource or in its debug information. No file is read.
class SourceText {
 public:
  explicit SourceText(const Shader& shader);

  /// Empty if the module does not hold it.
  std::string line(const std::string& file, std::uint32_t number) const;

 private:
  void add(std::string file, std::string_view text);

  std::map<std::string, std::map<std::uint32_t, std::string>> files_;
};

}  // namespace nacre::tool
