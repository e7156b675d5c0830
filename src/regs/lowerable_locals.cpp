#include "regs/lowerable_locals.hpp"

#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/registers.hpp"

namespace nacre::regs {

bool LowerableLocals::find_in(Function function) {
  count_ = 0;
  walk(function.body(), [&](Inst inst) { visit(inst); });
  return count_ != 0;
}

void LowerableLocals::visit(Inst inst) {
  if (inst.is(Op::Variable)) {
    const Type type = inst.type().pointee();
    const std::uint32_t parts =
        type.holds_volatile() || inst.decoration(Decoration::Volatile) ? 0 : size_of(type).parts;
    if (parts == 0 || (inst.arg_count() > 1 && parts > most_parts_in_an_access)) return;
    roots_[inst] = inst.id();
    ++count_;
  }
  if (count_ == 0 || is_debug_info(inst)) return;
  if (derives_pointer(inst)) {
    roots_[inst] = roots_.get(inst.arg(0));
    return;
  }
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i)
    if (contains(inst.arg(i)) && !is_plain_access(inst, i)) escape(inst.arg(i));
  if (!inst.has(Trait::Construct)) return;
  for (const Region region : inst.regions())
    for (const Value phi : region.phis())
      for (const Value first : phi.args()) escape(first);
}

bool LowerableLocals::is_plain_access(Inst inst, std::uint32_t operand) {
  const bool is_pointer_operand = inst.is(Op::CopyMemory) ? operand < 2 : inst.is(Op::Load, Op::Store) && operand == 0;
  if (!is_pointer_operand || has_ordering_operands(inst)) return false;
  if (inst.is(Op::CopyMemory) && inst.arg(0).type().pointee() != inst.arg(1).type().pointee()) return false;
  // A constant that is written out in full has paid for its parts.
  const Value stored = inst.is(Op::Store) ? inst.arg(1) : inst;
  const std::uint32_t paid = stored.is(Op::ConstantComposite) ? stored.arg_count() : 0;
  return size_of(inst.arg(operand).type().pointee()).parts <= most_parts_in_an_access + paid;
}

void LowerableLocals::escape(Value pointer) {
  if (!contains(pointer)) return;
  roots_[pointer.shader().at(roots_.get(pointer))] = 0;
  --count_;
}

LowerableLocals::Size LowerableLocals::size_of(Type type) {
  constexpr std::uint64_t most_parts = 1U << 30U;
  constexpr std::uint32_t most_lanes = 32;
  if (!is_split(type)) {
    const bool fits = (type.is_scalar() || type.is_vector() || type.is_pointer()) && type.lanes() <= most_lanes &&
                      fits_register(type);
    return {.parts = fits ? 1U : 0U, .holds_pointer = type.is_pointer()};
  }
  if (sizes_.contains(type)) return sizes_.get(type);
  std::uint64_t parts = 1;
  bool fits = type.is_struct() || type.length() != 0;
  bool holds_pointer = false;
  for (std::uint32_t i = 0; fits && i < (type.is_struct() ? type.length() : 1); ++i) {
    const Size inner = size_of(type.element(i));
    parts += std::uint64_t{inner.parts} * (type.is_struct() ? 1 : type.length());
    fits = inner.parts != 0 && parts <= most_parts;
    holds_pointer |= inner.holds_pointer;
  }
  return sizes_[type] = {.parts = fits ? static_cast<std::uint32_t>(parts) : 0, .holds_pointer = holds_pointer};
}

}  // namespace nacre::regs
