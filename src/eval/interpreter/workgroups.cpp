// The shape of a workgroup, and the built-in inputs that say where an invocation is in it.
#include <algorithm>

#include "eval/interpreter/machine.hpp"
#include "support/bits.hpp"
#include "support/message.hpp"

namespace nacre::eval {
namespace {

// One word of the set of a subgroup's invocations that are below `limit`.
Lane below(std::uint32_t limit, std::uint32_t word) {
  return low_mask(std::min(limit - std::min(limit, 32 * word), 32U));
}

}  // namespace

bool Setup::has_workgroups() const {
  const ExecutionModel model = stage();
  return model == ExecutionModel::GLCompute || model == ExecutionModel::TaskNV || model == ExecutionModel::MeshNV ||
         model == ExecutionModel::TaskEXT || model == ExecutionModel::MeshEXT;
}

Inst Setup::mode(ExecutionMode kind) const {
  for (const Inst declared : entry_point.shader().section(Section::ExecutionModes))
    if (declared.arg(0) == entry_point.main() && declared.literal<ExecutionMode>(1) == kind) return declared;
  return {};
}

void check_subgroup_size(std::uint32_t size) {
  if (!std::has_single_bit(size) || size > 128)
    throw Error(concat("the subgroup size must be a power of two from 1 to 128, not ", size));
}

std::array<std::uint32_t, 3> find_workgroup_size(EntryPoint entry_point, World& world) {
  const Setup setup = {entry_point};
  std::array<Lane, 3> size = {1, 1, 1};
  Inst decorated;
  for (const Inst global : entry_point.shader().globals()) {
    const Value note = global.has(Trait::Constant) ? global.decoration(Decoration::BuiltIn) : Value();
    if (note && note.literal<BuiltIn>(1) == BuiltIn::WorkgroupSize) decorated = global;
  }
  if (decorated) {
    Machine machine(setup, world);
    std::copy_n(machine.slot(decorated, 3).bits, 3, size.begin());
  } else if (const Inst by_id = setup.mode(ExecutionMode::LocalSizeId)) {
    Machine machine(setup, world);
    for (std::uint32_t i = 0; i < 3; ++i) size[i] = *machine.slot(by_id.arg(2 + i), 1).bits;
  } else if (const Inst literal = setup.mode(ExecutionMode::LocalSize)) {
    for (std::uint32_t i = 0; i < 3; ++i) size[i] = literal.literal(2 + i);
  }
  const Lane total = size[0] * size[1] * size[2];
  if (total == 0 || std::max({size[0], size[1], size[2], total}) > Setup::max_invocations)
    throw Stop{Stop::Unsupported, concat("a workgroup has 1 to ", Setup::max_invocations, " invocations, not ", size[0],
                                         " x ", size[1], " x ", size[2])};
  return {static_cast<std::uint32_t>(size[0]), static_cast<std::uint32_t>(size[1]),
          static_cast<std::uint32_t>(size[2])};
}

std::optional<Lane> Machine::built_in(BuiltIn which, std::uint32_t lane, std::uint32_t invocation) const {
  const auto [width, height, depth] = setup_.workgroup_size;
  const std::uint32_t index = launch_.first_index + invocation;
  const std::uint32_t size = setup_.subgroup_size;
  const std::uint32_t own = index % size;
  const std::uint32_t axis = lane % 3;
  const auto local_id = [&, width = width, height = height]() -> std::array<std::uint32_t, 3> {
    // Derivatives are taken among four neighbouring invocations, which this mode arranges as a square.
    if (width % 2 != 0 || !setup_.mode(ExecutionMode::DerivativeGroupQuadsNV))
      return {index % width, index / width % height, index / width / height};
    const std::uint32_t row = index / 4 / (width / 2) * 2 + index / 2 % 2;
    return {index / 4 % (width / 2) * 2 + index % 2, row % height, row / height};
  };

  switch (which) {
    case BuiltIn::NumWorkgroups: return launch_.groups[axis];
    case BuiltIn::WorkgroupSize: return setup_.workgroup_size[axis];
    case BuiltIn::WorkgroupId: return launch_.group[axis];
    case BuiltIn::LocalInvocationId: return local_id()[axis];
    case BuiltIn::GlobalInvocationId: return launch_.group[axis] * setup_.workgroup_size[axis] + local_id()[axis];
    case BuiltIn::LocalInvocationIndex: {
      const std::array<std::uint32_t, 3> id = local_id();
      return (id[2] * height + id[1]) * width + id[0];
    }
    case BuiltIn::SubgroupSize: return size;
    case BuiltIn::NumSubgroups: return (width * height * depth + size - 1) / size;
    case BuiltIn::SubgroupId: return index / size;
    case BuiltIn::SubgroupLocalInvocationId: return own;
    case BuiltIn::SubgroupEqMask: return below(own + 1, lane) & ~below(own, lane);
    case BuiltIn::SubgroupGeMask: return below(size, lane) & ~below(own, lane);
    case BuiltIn::SubgroupGtMask: return below(size, lane) & ~below(own + 1, lane);
    case BuiltIn::SubgroupLeMask: return below(own + 1, lane);
    case BuiltIn::SubgroupLtMask: return below(own, lane);
    case BuiltIn::HelperInvocation:
    case BuiltIn::DeviceIndex: return 0;
    case BuiltIn::InvocationId: return invocation;
    default: return {};
  }
}

}  // namespace nacre::eval
