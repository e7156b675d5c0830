// Puts a program through some steps and checks what comes out.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "nacre/pass.hpp"

namespace nacre::test {

/// Each is a list of passes as for --passes, or one of these:
///
///     -O, -Os    the optimiser
///     compile    into register form; compile-phi-webs leaves other values in SSA,
///                and compile-scalar and compile-vec4 lower for a target first
///     spirv      write SPIR-V and read it again
///     variant    give the specialisation constants their defaults, through a PreparedShader
using Steps = std::vector<std::string>;

struct Finding {
  /// Stays the same while the program shrinks.
  std::string kind;
  std::string detail;
};

/// Executes two shaders, and says how they differ or why it cannot tell. It may throw an Error.
using Comparison = std::function<std::optional<Finding>(const Shader& before, const Shader& after)>;
std::optional<Finding> compare_in_interpreter(const Shader& before, const Shader& after);

struct Trial {
  Shader program;
  Steps steps;
  /// Whether spirv-val sees each module that a "spirv" step writes.
  bool runs_spirv_val = false;
  PassRegistry registry = {};
  Comparison compare = compare_in_interpreter;

  /// Passes run in checked mode. Nothing is found if all is well.
  std::optional<Finding> run() const;
  /// For a trial that finds something: drops steps and code for as long as it finds the same.
  void shrink();
  /// The steps and the program, in the form of a pass test.
  std::string text() const;
  /// For a trial that finds something: that, as a comment, and text().
  std::string describe() const;
};

}  // namespace nacre::test
