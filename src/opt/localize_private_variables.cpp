// Gives each entry point its own local copy of the Private variables that only entry points use,
// so that they can be split and promoted. An entry point runs once, so nothing carries over.
//
//     @v = variable Private;  fn @main() { load @v }      =>      fn @main() { %v = variable Function; load %v }
#include <algorithm>

#include "nacre/interface.hpp"
#include "nacre/optimize.hpp"
#include "nacre/pointer.hpp"

namespace nacre {

bool localize_private_variables(Shader& shader) {
  std::vector<VariableUses> movable = find_movable_variables(shader);
  if (movable.empty()) return false;
  SparseTable<bool> runs_once;
  for (const EntryPoint entry : each_entry_point(shader)) runs_once[entry.main()] = true;
  if (shader.may_have(Op::FunctionCall)) {
    walk(shader, [&](Inst inst) {
      if (inst.is(Op::FunctionCall)) runs_once[inst.arg(0)] = false;
    });
  }
  std::erase_if(movable, [&](const VariableUses& uses) {
    return !std::ranges::all_of(uses.functions(), [&](Function user) { return runs_once.get(user); });
  });
  return track_progress(shader, [&] { move_into_functions(movable); });
}

}  // namespace nacre
