// Moves out of an if what both its arms do: computations at their start, and a store at their end.
//
//     if %c { %x = load %p; store %q, %x } else { %y = load %p; %z = fneg %y; store %q, %z }
//  => %x = load %p;  %r = if %c { yield %x } else { %z = fneg %x; yield %z };  store %q, %r
#include <array>

#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "opt/debug_upkeep.hpp"
#include "opt/ifs.hpp"
#include "opt/memory_class.hpp"
#include "opt/value_table.hpp"

namespace nacre {
namespace opt {
namespace {

constexpr std::uint32_t longest_prefix = 32;

// An index into an array of descriptors may be uniform within each arm, yet not across both.
bool may_select_descriptor(Value pointer) {
  const StorageClass storage = pointer.type().storage_class();
  if (storage == StorageClass::Function || storage == StorageClass::Private || storage == StorageClass::Input ||
      storage == StorageClass::Output || storage == StorageClass::Workgroup ||
      storage == StorageClass::PhysicalStorageBuffer)
    return false;
  for (; is_access_chain(pointer); pointer = pointer.arg(0)) {
    const bool must_be_uniform = storage == StorageClass::PushConstant || pointer.arg(0).type().pointee().is_array();
    for (const Value index : pointer.args(1))
      if (must_be_uniform && !index.is_global()) return true;
  }
  return !pointer.is(Op::Variable);
}

bool is_plain_access(Inst access) { return !is_volatile(access) && !may_select_descriptor(access.arg(0)); }

bool may_hoist(Inst inst) {
  if (inst.is(Op::Load)) return is_plain_access(inst);
  if (is_access_chain(inst)) return !may_select_descriptor(inst);
  return inst.has(Trait::Speculatable, Trait::Componentwise) && !inst.has(Trait::Convergent);
}

// Both arms run their prefixes whole, and on the same memory.
bool is_in_prefix(Inst inst) { return inst.has(Trait::Pure) || inst.is(Op::Load, Op::Variable) || is_debug_info(inst); }

void hoist_common_start(Inst construct) {
  std::array<Inst, longest_prefix> others;
  std::uint32_t count = 0;
  for (Inst inst = construct.last_region().first(); count < longest_prefix && is_in_prefix(inst); inst = inst.next())
    if (!is_debug_info(inst)) others[count++] = inst;

  std::uint32_t seen = 0;
  for (const Inst inst : construct.first_region()) {
    if (is_debug_info(inst)) continue;
    if (count == 0 || !is_in_prefix(inst) || ++seen > longest_prefix) return;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (others[i].op() != inst.op() || !compute_the_same(others[i], inst) || !may_hoist(inst)) continue;
      if (inst.is(Op::Load) && !is_plain_access(others[i])) continue;
      inst.move_to(Cursor::before(construct));
      others[i].replace_with(inst);
      break;
    }
  }
}

// Returns whether it moved one.
bool sink_common_store(Inst construct) {
  const Inst then_yield = construct.first_region().last();
  const Inst else_yield = construct.last_region().last();
  const Inst kept = previous_code(then_yield);
  const Inst twin = previous_code(else_yield);
  if (!kept.is(Op::Store) || !twin.is(Op::Store) || kept.arg_count() != twin.arg_count()) return false;
  for (std::uint32_t i = 0; i < kept.arg_count(); ++i)
    if (i != 1 && kept.arg(i) != twin.arg(i)) return false;
  const Type type = kept.arg(1).type();
  if (type != twin.arg(1).type() || type.holds_handle() || type.holds_narrow() || !is_plain_access(kept)) return false;

  then_yield.add_arg(kept.arg(1));
  else_yield.add_arg(twin.arg(1));
  kept.set_arg(1, construct.add_phi(type));
  kept.move_to(Cursor::after(construct));
  twin.erase();
  return true;
}

void share(Inst construct, bool is_plain) {
  hoist_common_start(construct);
  if (!is_plain || !yields(construct.first_region()) || !yields(construct.last_region())) return;
  while (sink_common_store(construct)) {
  }
}

}  // namespace
}  // namespace opt

bool hoist_shared_code(Shader& shader) {
  return track_progress(shader, [&] { opt::for_each_if(shader, opt::share); });
}

}  // namespace nacre
