// Memory operands, and the edits that take loads, stores and copies apart.
#include <algorithm>

#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

// Reads one group of operands, and moves `position` past it.
MemoryOperands read_operands(Inst access, std::uint32_t& position) {
  MemoryOperands operands;
  if (position >= access.arg_count()) return operands;
  operands.mask = access.literal(position++);
  if (has_flag(operands.mask, MemoryAccess::Aligned)) operands.alignment = access.literal(position++);
  if (has_flag(operands.mask, MemoryAccess::MakePointerAvailable)) operands.available_scope = access.arg(position++);
  if (has_flag(operands.mask, MemoryAccess::MakePointerVisible)) operands.visible_scope = access.arg(position++);
  // The higher bits are hints about aliasing, and their parameters are no literals.
  operands.mask &= bit_of(MemoryAccess::NonPrivatePointer) * 2 - 1;
  while (position < access.arg_count() && !access.arg(position).is(Op::Literal)) ++position;
  return operands;
}

// A part is only known to be as aligned as the largest number in it.
std::uint32_t scalar_alignment(Type type) {
  if (type.is_array()) return scalar_alignment(type.element());
  if (!type.is_struct()) return type.is_pointer() ? 8 : std::max(type.width() / 8, 1U);
  std::uint32_t largest = 1;
  for (const Value member : type.args()) largest = std::max(largest, scalar_alignment(Type(member)));
  return largest;
}

std::vector<Value> with_operands(std::vector<Value> args, const MemoryOperands& operands, MemoryAccess unfit,
                                 Value scope) {
  const Shader& shader = args[0].shader();
  if (const std::uint32_t mask = operands.mask & ~bit_of(unfit)) args.push_back(shader.literal(mask));
  if (has_flag(operands.mask, MemoryAccess::Aligned)) args.push_back(shader.literal(operands.alignment));
  if (scope) args.push_back(scope);
  return args;
}

}  // namespace

MemoryOperands MemoryOperands::of(Inst access, std::uint32_t pointer) {
  std::uint32_t position = access.is(Op::Load) ? 1 : 2;
  const MemoryOperands first = read_operands(access, position);
  return pointer == 1 && position < access.arg_count() ? read_operands(access, position) : first;
}

MemoryOperands MemoryOperands::required_for(Value pointer) {
  if (pointer.type().storage_class() != StorageClass::PhysicalStorageBuffer) return {};
  return {.mask = bit_of(MemoryAccess::Aligned), .alignment = scalar_alignment(pointer.type().pointee())};
}

MemoryOperands MemoryOperands::for_part(Type part) const {
  MemoryOperands operands = *this;
  if (alignment != 0) operands.alignment = std::min(alignment, scalar_alignment(part));
  return operands;
}

Value MemoryOperands::load(Builder& builder, Value pointer) const {
  return builder.emit(Op::Load, pointer.type().pointee(),
                      with_operands({pointer}, *this, MemoryAccess::MakePointerAvailable, visible_scope));
}

Inst MemoryOperands::store(Builder& builder, Value pointer, Value value) const {
  return builder.emit(Op::Store, {},
                      with_operands({pointer, value}, *this, MemoryAccess::MakePointerVisible, available_scope));
}

std::optional<std::uint32_t> count_leaves(Type type, std::uint32_t most) {
  if (!is_aggregate(type)) return type.is_cooperative() || most == 0 ? std::nullopt : std::optional(1U);
  if (type.length() == 0) return std::nullopt;
  const std::uint32_t copies = type.is_struct() ? 1 : type.length();
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < type.length() / copies; ++i) {
    const std::optional<std::uint32_t> inner = count_leaves(type.element(i), (most - count) / copies);
    if (!inner) return std::nullopt;
    count += *inner * copies;
  }
  return count;
}

std::vector<Inst> split_access(Inst access) {
  Builder builder = Builder::replacing(access);
  const Value pointer = access.arg(0);
  const Type type = pointer.type().pointee();
  const MemoryOperands whole = MemoryOperands::of(access);
  std::vector<Inst> parts;
  for (std::uint32_t i = 0; i < type.length(); ++i) {
    const MemoryOperands operands = whole.for_part(type.element(i));
    const Value part = builder.access(pointer, {builder.shader().u32(i)});
    parts.push_back(access.is(Op::Load) ? operands.load(builder, part)
                                        : operands.store(builder, part, builder.part(access.arg(1), i)));
  }
  if (access.is(Op::Load)) {
    access.replace_with(builder.construct(type, parts));
  } else {
    access.erase();
  }
  return parts;
}

std::vector<Inst> expand_to_loads_and_stores(Inst inst) {
  Builder builder = Builder::replacing(inst);
  if (inst.is(Op::CopyMemory) && inst.arg(0).type().pointee() && inst.arg(1).type().pointee()) {
    const Value load = MemoryOperands::of(inst, 1).load(builder, inst.arg(1));
    const Inst store = MemoryOperands::of(inst, 0).store(builder, inst.arg(0), load);
    inst.erase();
    return {load, store};
  }
  if (!inst.is(Op::Modf, Op::Frexp) || !inst.arg(1).type().pointee()) return {inst};
  const Value target = inst.arg(1);
  inst.set_arg(1, builder.variable(target.type().pointee()));
  builder.cursor() = Cursor::after(inst);
  return {MemoryOperands::required_for(target).store(builder, target, builder.load(inst.arg(1)))};
}

}  // namespace nacre
