// Takes out of loops what is the same in every iteration: computations, and parameters that start
// as a constant and never become another.
//
//     loop (%f = false) { %t = imul %a, %b; ...; repeat logical_and %f, %c }
//  => %t = imul %a, %b;  loop { ... with false for %f }
#include "nacre/control_flow.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "opt/loop_simulator.hpp"
#include "opt/memory_class.hpp"
#include "opt/outline.hpp"
#include "opt/speculation.hpp"

namespace nacre {
namespace opt {
namespace {

// Assumes that all the constant parameters stay so, and gives up one at a time until that holds.
void fold_constant_parameters(const LoopExits& exits) {
  constexpr unsigned most_rounds = 8;
  const Region body = exits.loop.first_region();
  LoopSimulator simulator(exits.loop, exits.repeats, exits.continues);
  for (unsigned round = 0; round < most_rounds && simulator.knows_anything(); ++round) {
    bool is_stable = true;
    for (const Value param : body.phis()) {
      const LoopSimulator::Known value = simulator.value_of(param);
      if (!value || simulator.next_value_of(param) == value) continue;
      simulator.forget(param);
      is_stable = false;
    }
    if (!is_stable) continue;
    for (std::uint32_t i = 0; i < body.phi_count(); ++i)
      if (simulator.value_of(body.phi(i))) body.phi(i).replace_with(body.phi(i).arg(0));
    return body.remove_dead_phis(exits.repeats);
  }
}

bool is_invariant(Inst inst, Inst loop) {
  for (const Value arg : inst.args())
    if (!arg.is_global() && scope_of(arg).owner() == loop) return false;
  return true;
}

bool is_read_only_load(Inst inst) {
  return inst.is(Op::Load) && !inst.type().holds_handle() && !is_volatile(inst) &&
         classify_memory(pointer_root(inst.arg(0))) == MemoryClass::ReadOnly;
}

// What is under a condition in the loop stays there, since it may seldom run.
void hoist_invariants(Inst loop) {
  bool always_runs = true;
  for (const Region region : loop.regions()) {
    for (const Inst inst : region) {
      if (is_debug_info(inst)) continue;
      if (inst.has(Trait::Construct, Trait::Effect, Trait::Terminator)) always_runs = false;
      if (!inst.has(Trait::Pure, Trait::Reads) || !is_invariant(inst, loop)) continue;
      if (is_speculatable(inst)) {
        speculate(inst, Cursor::before(loop));
      } else if (always_runs && (is_access_chain(inst) || is_read_only_load(inst))) {
        inst.move_to(Cursor::before(loop));
      }
    }
  }
}

}  // namespace
}  // namespace opt

bool hoist_loop_invariants(Shader& shader) {
  if (!shader.may_have(Op::Loop)) return false;
  return track_progress(shader, [&] {
    for (const Function function : shader.functions()) {
      for (const opt::LoopExits& exits : analysis<opt::Outline>(function).loops) {
        opt::fold_constant_parameters(exits);
        opt::hoist_invariants(exits.loop);
      }
    }
  });
}

}  // namespace nacre
