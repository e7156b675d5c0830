#include "eval/verify/runner.hpp"

#include "eval/verify/compare_traces.hpp"

namespace nacre::eval {

Runner::Runner(EntryPoint entry_point) : entry_point_(entry_point) {
  for (const Inst global : entry_point.shader().globals())
    is_specializable_ |= global.is(Op::SpecConstant) || global.decoration(Decoration::Aliased);
}

std::array<std::uint32_t, 3> Runner::workgroup_size(SeededWorld& world) {
  const std::uint32_t round = is_specializable_ ? world.specialization() : 0;
  if (round_ == round) return size_;
  machine_.reset();
  if (Setup{entry_point_}.has_workgroups()) size_ = find_workgroup_size(entry_point_, world);
  round_ = round;
  return size_;
}

Trace Runner::run(Trial& trial, const Launch& launch) {
  workgroup_size(trial.world);
  if (!machine_) {
    Setup setup = trial.setup;
    setup.entry_point = entry_point_;
    machine_.emplace(setup, trial.world);
  }
  Trace trace = machine_->run(trial.world, launch);
  sort_observations(trace);
  return trace;
}

}  // namespace nacre::eval
