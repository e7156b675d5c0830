#include "nacre/statistics.hpp"

namespace nacre {

Statistics count_statistics(const Shader& shader) {
  Statistics counts;
  for (const Function function : shader.functions()) {
    ++counts.functions;
    walk(function.body(), [&](Inst inst) {
      ++counts.instructions;
      if (inst.is(Op::If, Op::Switch)) ++counts.branches;
      if (inst.is(Op::Loop)) ++counts.loops;
      if (inst.is(Op::Variable, Op::UntypedVariableKHR)) ++counts.local_variables;
      if (inst.is(Op::Load)) ++counts.loads;
      if (inst.is(Op::Store)) ++counts.stores;
      if (!inst.has(Trait::Construct)) return;
      counts.phis += inst.phi_count();
      for (const Region region : inst.regions()) counts.phis += region.phi_count();
    });
  }
  counts.instructions += counts.phis;
  return counts;
}

}  // namespace nacre
