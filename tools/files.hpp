// The command line's input and output. "-" is standard input or output.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre::tool {

/// An error together with the file that it is about. run_tool() prints it and exits with `status`.
struct Failure {
  std::string file;
  Error error;
  int status = 1;

  std::string describe() const { return error.describe(file == "-" ? "standard input" : file); }
};

/// The value, or a Failure about `file`.
template <class T>
T unwrap(Result<T> result, const std::string& file) {
  if (!result) throw Failure{file, result.error()};
  return std::move(result).value();
}

std::string read_file(const std::string& path);
Shader read_shader(const std::string& path);

inline std::string_view as_bytes(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

/// Writes the whole file or leaves it as it was, even when the command is interrupted.
void write_file(const std::string& path, std::string_view bytes);
/// Writes to standard error, in one piece.
void report(std::string_view text);

}  // namespace nacre::tool
