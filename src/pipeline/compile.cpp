// What `nacre compile` runs.
#include "nacre/compile.hpp"

#include <algorithm>

#include "nacre/pressure.hpp"
#include "pipeline/register_passes.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

bool is_copy(Inst inst) {
  if (!inst.is(Op::WriteRegister) || !inst.arg(1).is(Op::ReadRegister)) return false;
  const Register to(inst.arg(0));
  const Register from(inst.arg(1).arg(0));
  return to != from && !to.is_array() && !from.is_array();
}

void count_in(Region region, double weight, RegisterStatistics& counts) {
  constexpr double trips_of_a_loop = 10;
  constexpr double most_weight = 1000;
  for (const Inst inst : region) {
    if (inst.has(Trait::Register)) ++counts.registers;
    if (inst.is(Op::UniformRegister)) ++counts.uniform_registers;
    if (is_copy(inst)) {
      ++counts.copies;
      counts.weighted_copies += weight;
    }
    if (!inst.has(Trait::Construct)) continue;
    for (const Region inner : inst.regions())
      count_in(inner, inst.is(Op::Loop) ? std::min(weight * trips_of_a_loop, most_weight) : weight, counts);
  }
}

std::uint64_t peak_pressure(const Shader& shader) {
  std::uint64_t peak = 0;
  for (const Function function : shader.functions()) peak = std::max(peak, analysis<RegisterPressure>(function).peak);
  return peak;
}

void compile_or_throw(Shader& shader, const CompileOptions& options, const RunOptions& run_options,
                      RegisterStatistics* statistics) {
  const auto run = [&](const Pipeline& pipeline) { return pipeline.run(shader, run_options).value(); };
  run(optimization_pipeline(options.optimize));
  const Pipeline tidy = options.target ? lowering_pipeline(*options.target, options.optimize)
                                       : Pipeline().add("simplify").add("remove-dead-code");
  if (options.target) run(tidy);
  // Whole accesses come out part by part, and most of the parts are not needed.
  if (run(Pipeline().add("lower-locals-to-regs"))) run(tidy);
  if (options.target) run(modifier_pipeline(*options.target));

  const std::uint64_t pressure = statistics != nullptr ? peak_pressure(shader) : 0;
  run(from_ssa_pipeline(options.from_ssa));
  if (statistics == nullptr) return;
  *statistics = count_registers(shader);
  statistics->peak_pressure = pressure;
}

}  // namespace

RegisterStatistics count_registers(const Shader& shader) {
  RegisterStatistics counts;
  for (const Function function : shader.functions()) count_in(function.body(), 1, counts);
  return counts;
}

Result<bool> compile(Shader& shader, const CompileOptions& options, const RunOptions& run,
                     RegisterStatistics* statistics) {
  return capture_errors(
      [&] { return track_progress(shader, [&] { compile_or_throw(shader, options, run, statistics); }); });
}

}  // namespace nacre
