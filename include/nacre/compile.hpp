// From a shader as a front end made it to the register form that a back end takes.
#pragma once

#include <cstdint>

#include "nacre/optimize.hpp"
#include "nacre/register_passes.hpp"
#include "nacre/target.hpp"

namespace nacre {

struct CompileOptions {
  OptimizeOptions optimize = {};
  FromSsaOptions from_ssa = {};
  /// Without one, nothing is lowered but variables and SSA form.
  std::optional<Target> target = {};
};

struct RegisterStatistics {
  std::uint64_t registers = 0;
  std::uint64_t uniform_registers = 0;
  /// Writes of what was just read from another register, where neither is an array.
  std::uint64_t copies = 0;
  /// The same, with each counted ten times for each loop around it, up to three. With no limit one deep
  /// nest would outweigh all else.
  double weighted_copies = 0;
  /// The highest RegisterPressure::peak of any function, just before it left SSA. Only compile() sets it.
  std::uint64_t peak_pressure = 0;
};

RegisterStatistics count_registers(const Shader& shader);

/// Optimises, lowers and leaves SSA. Returns whether the shader changed. To write the result as SPIR-V
/// with no OpPhi, pass Phis::None to write_spirv().
Result<bool> compile(Shader& shader, const CompileOptions& options = {}, const RunOptions& run = {},
                     RegisterStatistics* statistics = nullptr);

}  // namespace nacre
