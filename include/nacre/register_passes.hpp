// Into registers and back. docs/registers.md describes each pass. All return whether they changed
// the shader, and take shaders that have registers already.
#pragma once

#include <cstdint>

#include "nacre/registers.hpp"

namespace nacre {

/// Turns function variables whose address does not escape into registers.
bool lower_locals_to_regs(Shader& shader);

/// Which copies convert_from_ssa() tries to spare. The last two are baselines to measure against.
enum class Coalescing : std::uint8_t {
  ByWeight,        ///< Those that run most often first. Equal values may share a register.
  InProgramOrder,  ///< As they come, and values that are live together never share a register.
  None,
};

struct FromSsaOptions {
  /// Give registers only to phis and to the values that they take. Others stay SSA values.
  bool phi_webs_only = false;
  Coalescing coalescing = Coalescing::ByWeight;
};

/// Replaces phis with registers and as few copies as it can.
bool convert_from_ssa(Shader& shader, const FromSsaOptions& options = {});

/// Gives each phi a register of its own, which each exit to it writes.
bool lower_phis_to_regs(Shader& shader);
/// Only the results and parameters of one construct.
bool lower_phis_to_regs(Inst construct);

/// Gives a register to each value that is used outside its own run of straight-line code, or as
/// the condition of a branch.
bool lower_ssa_defs_to_regs(Shader& shader);
/// Only the values that `region` defines, at any depth, and their uses in it.
bool lower_ssa_defs_to_regs(Region region);

/// Turns each register that has no dynamic index into SSA values.
bool lower_regs_to_ssa(Shader& shader);

}  // namespace nacre
