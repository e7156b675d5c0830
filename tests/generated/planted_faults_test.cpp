// Passes that are wrong in ways that real optimisers have been. Generated programs must expose each.
#include <gtest/gtest.h>

#include <algorithm>

#include "generator/on_driver.hpp"
#include "nacre/builder.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/memory.hpp"
#include "nacre/statistics.hpp"
#include "vulkan/fixture.hpp"

namespace nacre::test {
namespace {

// The nearest earlier instruction in scope that `fits`, unless one that `blocks` comes first.
template <class Fits, class Blocks>
Inst find_earlier(Inst inst, Fits fits, Blocks blocks) {
  for (; !inst.is(Op::Function); inst = inst.parent().owner()) {
    for (Inst earlier = inst.prev(); earlier; earlier = earlier.prev()) {
      if (fits(earlier)) return earlier;
      if (blocks(earlier)) return {};
    }
    if (blocks(inst.parent().owner())) return {};
  }
  return {};
}

// Load forwarding that does not count `is_overlooked` instructions as writes.
template <class Overlooked>
void forward_load(Inst load, Overlooked is_overlooked) {
  if (!load.is(Op::Load)) return;
  const Inst earlier = find_earlier(
      load, [&](Inst other) { return other.is(Op::Load, Op::Store) && other.arg(0) == load.arg(0); },
      [&](Inst other) { return other.has(Trait::Writes, Trait::Construct) && !is_overlooked(other); });
  if (earlier) load.replace_with(earlier.is(Op::Store) ? earlier.arg(1) : earlier);
}

bool has_dynamic_last_index(Value pointer) {
  return is_access_chain(pointer) && !pointer.arg(pointer.arg_count() - 1).is_constant();
}

void ignore_aliasing(Inst inst) {
  forward_load(
      inst, [&](Inst other) { return other.is(Op::Store) && pointer_root(other.arg(0)) != pointer_root(inst.arg(0)); });
}
void ignore_dynamic_indices(Inst inst) {
  forward_load(inst, [](Inst other) { return other.is(Op::Store) && has_dynamic_last_index(other.arg(0)); });
}
void ignore_calls(Inst inst) {
  forward_load(inst, [](Inst other) { return other.is(Op::FunctionCall); });
}
void ignore_atomics(Inst inst) {
  forward_load(inst, [](Inst other) { return other.is(Op::AtomicIAdd, Op::AtomicExchange, Op::AtomicXor); });
}
void ignore_barriers(Inst inst) {
  forward_load(inst, [&](Inst other) {
    if (inst.arg(0).type().storage_class() != StorageClass::Workgroup) return false;
    return other.is(Op::ControlBarrier) || (other.is(Op::Store) && other.arg(0).type() != inst.arg(0).type());
  });
  if (inst.is(Op::ControlBarrier) && inst.prev().is(Op::Store)) inst.prev().move_to(Cursor::after(inst));
}

void reload_aggregates(Inst inst) {
  if (!inst.is(Op::CompositeExtract) || !inst.arg(0).is(Op::Load) || !inst.arg(0).arg(0).is(Op::Variable)) return;
  inst.set_arg(0, Builder::replacing(inst).load(inst.arg(0).arg(0)));
}

void merge_subgroup_operations(Inst inst) {
  if (!inst.has(Trait::Pure) || !inst.has(Trait::Convergent)) return;
  const auto is_same = [&](Inst other) {
    const std::uint32_t last = inst.arg_count() - 1;
    return other.op() == inst.op() && other.arg(last) == inst.arg(last) && other.arg(last / 2) == inst.arg(last / 2);
  };
  if (const Inst earlier = find_earlier(inst, is_same, [](Inst) { return false; })) inst.replace_with(earlier);
}

void copy_phis_in_sequence(Inst inst) {
  if (!inst.is(Op::Repeat)) return;
  for (std::uint32_t i = 0; i + 1 < inst.arg_count(); ++i) {
    const Value passed = inst.passed(i);
    if (passed.is(Op::Phi) && passed.owner() == inst.target() && passed.phi_index() < i)
      inst.set_arg(i + 1, inst.passed(passed.phi_index()));
  }
}

void break_instead_of_falling(Inst inst) {
  if (inst.is(Op::Fallthrough) && inst.target().owner().phi_count() == 0)
    inst.rewrite(Op::Break, {inst.target().owner()});
}

void leave_only_the_inner_loop(Inst inst) {
  if (!inst.is(Op::Break)) return;
  for (Inst outer = inst.parent().owner(); outer != inst.target(); outer = outer.parent().owner())
    if (outer.is(Op::Loop) && outer.phi_count() == 0) return inst.rewrite(Op::Break, {outer});
}

void initialize_only_once(Inst inst) {
  if (inst.is(Op::Variable) && inst.arg_count() == 2 && inst.parent() != inst.function().body())
    inst.move_to(Cursor::at_start(inst.function().body()));
}

void drop_added_zero(Inst inst) {
  if (inst.is(Op::FAdd) && inst.arg(1) == inst.shader().zero(inst.type())) inst.replace_with(inst.arg(0));
}

void ignore_nans(Inst inst) {
  if (inst.is(Op::FUnordLessThan, Op::FUnordGreaterThan))
    inst.rewrite(inst.is(Op::FUnordLessThan) ? Op::FOrdLessThan : Op::FOrdGreaterThan, {inst.arg(0), inst.arg(1)});
}

void divide_by_shifting(Inst inst) {
  for (const std::uint32_t shift : {1U, 2U, 3U, 6U})
    if (inst.is(Op::SDiv) && inst.arg(1) == inst.shader().constant(inst.type(), 1U << shift))
      inst.rewrite(Op::ShiftRightArithmetic, {inst.arg(0), inst.shader().constant(inst.type(), shift)});
}

void fold_spec_defaults(Inst inst) {
  if (inst.is(Op::If) && inst.arg(0).is(Op::SpecConstant))
    inst.set_arg(0, inst.shader().boolean(inst.arg(0).bits() != 0));
}

template <void (*edit)(Inst)>
constexpr Pass planted(std::string_view name) {
  return {name, [](Shader& shader, const PassArguments&) { walk(shader, edit); }, ""};
}

constexpr Pass faulty_passes[] = {
    planted<ignore_aliasing>("ignore_aliasing"),
    planted<ignore_dynamic_indices>("ignore_dynamic_indices"),
    planted<ignore_calls>("ignore_calls"),
    planted<ignore_atomics>("ignore_atomics"),
    planted<ignore_barriers>("ignore_barriers"),
    planted<reload_aggregates>("reload_aggregates"),
    planted<merge_subgroup_operations>("merge_subgroup_operations"),
    planted<copy_phis_in_sequence>("copy_phis_in_sequence"),
    planted<break_instead_of_falling>("break_instead_of_falling"),
    planted<leave_only_the_inner_loop>("leave_only_the_inner_loop"),
    planted<initialize_only_once>("initialize_only_once"),
    planted<drop_added_zero>("drop_added_zero"),
    planted<ignore_nans>("ignore_nans"),
    planted<divide_by_shifting>("divide_by_shifting"),
    planted<fold_spec_defaults>("fold_spec_defaults"),
};

std::optional<Trial> expose(const Pass& pass) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    Trial trial = {.program = generate_program(seed), .steps = {"number-values", std::string(pass.name)}};
    trial.registry.add(pass);
    const std::optional<Finding> finding = trial.run();
    if (!finding) continue;
    EXPECT_EQ(finding->kind, "different") << finding->detail;
    std::cout << pass.name << " shows in program " << seed << '\n';
    return trial;
  }
  return {};
}

class PlantedFault : public testing::TestWithParam<std::size_t> {};

TEST_P(PlantedFault, IsExposed) { EXPECT_TRUE(expose(faulty_passes[GetParam()])); }

INSTANTIATE_TEST_SUITE_P(Passes, PlantedFault, testing::Range<std::size_t>(0, std::size(faulty_passes)),
                         [](const auto& instance) { return std::string(faulty_passes[instance.param].name); });

constexpr Pass lost_fallthrough = planted<break_instead_of_falling>("lose-fallthrough");

TEST(Shrinker, LeavesTheGuiltyPassAndAFewInstructions) {
  Trial trial = expose(lost_fallthrough).value();
  trial.steps.insert(trial.steps.end(), {"-O", "spirv"});
  trial.shrink();
  EXPECT_EQ(trial.steps, Steps{"lose-fallthrough"});
  EXPECT_LE(count_statistics(trial.program).instructions, 20U) << trial.describe();
  EXPECT_NE(trial.describe().find("// passes: lose-fallthrough\nnacre 1\n"), std::string::npos);
}

TEST(GeneratedOnDriver, ShowAPlantedFault) {
  NACRE_SKIP_WITHOUT_DRIVER();
  Trial trial = expose(lost_fallthrough).value();
  trial.shrink();
  trial.compare = compare_with_driver;
  EXPECT_EQ(trial.run().value_or(Finding()).kind, "the driver and the interpreter differ on the output");
}

}  // namespace
}  // namespace nacre::test
