// The command line's input and output. "-" is standard input or output.
#pragma once

#include <string>
#include <string_view>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre::tool {

/// An error together with the file that it is about. main() prints it and exits with `status`.
struct Failure {
  std::string file;
  Error error;
  int status = 1;
};

/// The value, or a Failure about `file`.
template <class T>
T unwrap(Result<T> result, const std::string& file) {
  if (!result) throw Failure{file, result.error()};
  return std::move(result).value();
}

std::string read_file(const std::string& path);
Shader read_shader(const std::string& path);

/// Writes the whole file or leaves it as it was.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace nacre::tool
