// Gives each phi a register of its own. Reads are snapshots, so the order of the writes is free.
//
//     %x = if %c { yield %a }         if %c { write_register %r, %a }
//     else { yield %b }          =>   else { write_register %r, %b }
//                                     %x = read_register %r
#include "ir/register_file.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/pass.hpp"
#include "nacre/register_passes.hpp"

namespace nacre {
namespace {

Inst at_exit(Inst exit) { return exit; }

}  // namespace

bool lower_phis_to_regs(Inst construct) {
  return track_progress(construct.shader(), [&] {
    RegisterFile file(construct.function());
    const auto lower = [&](Value target) {
      if (target.phi_count() != 0) replace_phis_with_registers(target, exits_to(target), file, at_exit);
    };
    for (const Region region : construct.regions()) lower(region);
    lower(construct);
  });
}

bool lower_phis_to_regs(Shader& shader) {
  return track_progress(shader, [&] {
    for (const Function function : shader.functions()) replace_phis_with_registers(function, at_exit);
  });
}

}  // namespace nacre
