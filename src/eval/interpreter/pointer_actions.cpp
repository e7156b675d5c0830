// Operations that make pointers or ask about them.
#include <algorithm>

#include "eval/interpreter/machine.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

// An integer operand, which counts as signed.
struct Index {
  Slot slot;
  std::uint32_t width;

  Index(Machine& machine, Value value) : slot(machine.slot(value, 1)), width(value.type().width()) {
    Machine::expect(width != 0);
  }
  std::uint64_t operator[](std::uint32_t invocation) const {
    return static_cast<std::uint64_t>(sign_extend(slot.bits[invocation], width));
  }
};

// An action that gives each invocation the pointer `base`, as `move` changes it. `move` returns
// whether it used an undefined value.
template <class Move>
Action moved_pointer(Machine& machine, Inst inst, Value base, Move move) {
  return [result = machine.slot(inst, 2), from = machine.slot(base, 2), move = std::move(move)](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      Pointer pointer = Pointer::read(from[i].bits);
      const bool is_undefined = move(pointer, i) || from[i].is_undefined(2);
      pointer.write(result[i].bits);
      std::fill_n(result[i].undefined, 2, is_undefined);
    }
  };
}

// How far apart the elements are of the array that a pointer is taken to point into.
std::uint64_t element_stride(Machine& machine, Type pointer, const Layout& pointee) {
  if (!machine.is_shared(pointer.storage_class())) return pointee.lanes;
  const Value stride = pointer.decoration(Decoration::ArrayStride);
  return stride ? stride.literal(1) : pointee.bytes;
}

Action decode_chain(Machine& machine, Inst inst, bool is_untyped, bool takes_element) {
  struct Link {
    const Layout* whole;
    const Layout::Member* member;  // null for an element
    Index index;
    std::uint64_t limit;
  };
  const Value base = inst.arg(is_untyped ? 1 : 0);
  Machine::expect(base.type().is_pointer() && (!is_untyped || inst.arg(0).has(Trait::Type)));
  const bool is_shared = machine.is_shared(base.type().storage_class());
  const Layout* layout = &machine.layout(is_untyped ? Type(inst.arg(0)) : base.type().pointee());
  std::uint32_t next = is_untyped ? 2 : 1;
  const std::optional<Index> element = takes_element ? std::optional(Index(machine, inst.arg(next++))) : std::nullopt;
  const std::uint64_t stride = element_stride(machine, base.type(), *layout);

  std::vector<Link> links;
  for (const Value index : inst.args(next)) {
    Machine::expect(layout->element != nullptr || index.bits() < layout->members.size());
    const Layout::Member* member = layout->element == nullptr ? &layout->members[index.bits()] : nullptr;
    // A run-time array ends before the next descriptor's buffer.
    const std::uint64_t room = layout->stride >= descriptor_stride ? ~std::uint64_t{0} : descriptor_stride / 2;
    const std::uint64_t limit =
        layout->length != 0 ? layout->length : room / std::max<std::uint64_t>(layout->stride, 1);
    links.push_back({layout, member, Index(machine, index), limit});
    layout = member != nullptr ? member->layout : layout->element;
  }

  // Vulkan's buffers end before 4 GiB, so a driver may work out an offset in 32 bits. Made-up ones have
  // no end, and repeat instead.
  const bool repeats =
      is_shared && !machine.world().is_real() && base.type().storage_class() != StorageClass::PhysicalStorageBuffer;
  return moved_pointer(machine, inst, base, [=](Pointer& pointer, std::uint32_t i) {
    bool is_undefined = element && element->slot.undefined[i];
    if (element) pointer.offset += (*element)[i] * stride;
    for (const Link& link : links) {
      if (link.member != nullptr) {
        pointer.offset += is_shared ? link.member->offset : link.member->first_lane;
        pointer.matrix = link.member->matrix;
        continue;
      }
      is_undefined |= link.index.slot.undefined[i];
      if (link.index[i] >= link.limit) pointer.is_stray = 1;
      pointer.offset +=
          link.index[i] * (is_shared ? link.whole->stride_under(pointer.matrix) : link.whole->element->lanes);
    }
    if (repeats && pointer.object != Pointer::physical) pointer.offset &= ~(descriptor_stride - 1) | low_mask(32);
    return is_undefined;
  });
}

Action decode_raw_chain(Machine& machine, Inst inst) {
  const Slot stride = machine.slot(inst.arg(1), 1);
  const Slot index = machine.slot(inst.arg(2), 1);
  const Slot offset = machine.slot(inst.arg(3), 1);
  return moved_pointer(machine, inst, inst.arg(0), [=](Pointer& pointer, std::uint32_t i) {
    pointer.offset += stride.bits[i] * index.bits[i] + offset.bits[i];
    pointer.matrix = {};
    return index.undefined[i] || offset.undefined[i];
  });
}

Action decode_array_length(Machine& machine, Inst inst) {
  const bool is_untyped = inst.is(Op::UntypedArrayLengthKHR);
  const Value base = inst.arg(is_untyped ? 1 : 0);
  const Layout& block = machine.layout(is_untyped ? Type(inst.arg(0)) : base.type().pointee());
  const std::uint32_t index = inst.literal(is_untyped ? 2 : 1);
  Machine::expect(index < block.members.size() && block.members[index].layout->stride != 0);
  return [result = machine.slot(inst, 1), from = machine.slot(base, 2), array = block.members[index],
          mask = low_mask(inst.type().width())](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      Pointer pointer = Pointer::read(from[i].bits);
      const Memory* memory = m.memory_of(pointer);
      if (memory == nullptr || pointer.is_stray != 0 || from[i].is_undefined(2)) {
        result[i].undefine(1);
        continue;
      }
      const std::uint64_t start = pointer.offset + array.offset;
      const std::uint64_t size = m.world().buffer_size(memory->place(), start, array.layout->stride);
      result[i].set((size - std::min(size, start % descriptor_stride)) / array.layout->stride & mask);
    }
  };
}

// Between a pointer and an integer, or a vector of integers with the low bits first.
Action decode_conversion(Machine& machine, Inst inst) {
  const Slot from = machine.slot(inst.arg(0));
  const Slot result = machine.slot(inst);
  const bool gives_pointer = inst.type().is_pointer();
  const Slot number = gives_pointer ? from : result;
  const std::uint32_t width = (gives_pointer ? inst.arg(0) : inst).type().width();
  Machine::expect(width != 0 && number.lanes * width <= 64 && (gives_pointer || inst.arg(0).type().is_pointer()));
  return [=](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      Lane address = 0;
      for (std::uint32_t lane = 0; lane < number.lanes; ++lane) {
        if (gives_pointer) address |= from[i].bits[lane] << lane * width;
        if (!gives_pointer) result[i].bits[lane] = *from[i].bits >> lane * width & low_mask(width);
      }
      if (gives_pointer) Pointer{address, Pointer::physical, 0, {}}.write(result[i].bits);
      std::fill_n(result[i].undefined, result.lanes, from[i].is_undefined(from.lanes));
    }
  };
}

Action decode_comparison(Machine& machine, Inst inst) {
  const Type type = inst.arg(0).type();
  Machine::expect(type.is_pointer());
  const auto stride = static_cast<std::int64_t>(
      std::clamp<std::uint64_t>(element_stride(machine, type, machine.layout(type.pointee())), 1, descriptor_stride));
  return [=, op = inst.op(), result = machine.slot(inst, 1), left = machine.slot(inst.arg(0), 2),
          right = machine.slot(inst.arg(1), 2), mask = low_mask(inst.type().width())](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      Pointer a = Pointer::read(left[i].bits);
      Pointer b = Pointer::read(right[i].bits);
      const bool are_related = a.object == b.object || (m.memory_of(a) != nullptr && m.memory_of(a) == m.memory_of(b));
      const bool is_undefined = left[i].is_undefined(2) || right[i].is_undefined(2);
      if (op == Op::PtrDiff) {
        const auto distance = static_cast<std::int64_t>(a.offset - b.offset);
        result[i].set(static_cast<Lane>(distance / stride) & mask, is_undefined || !are_related);
      } else {
        result[i].set((are_related && a.offset == b.offset) == (op == Op::PtrEqual) ? 1 : 0, is_undefined);
      }
    }
  };
}

}  // namespace

Action decode_pointer(Machine& machine, Inst inst) {
  switch (inst.op()) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return decode_chain(machine, inst, false, false);
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain: return decode_chain(machine, inst, false, true);
    case Op::UntypedAccessChainKHR:
    case Op::UntypedInBoundsAccessChainKHR: return decode_chain(machine, inst, true, false);
    case Op::UntypedPtrAccessChainKHR:
    case Op::UntypedInBoundsPtrAccessChainKHR: return decode_chain(machine, inst, true, true);
    case Op::RawAccessChainNV: return decode_raw_chain(machine, inst);
    case Op::ArrayLength:
    case Op::UntypedArrayLengthKHR: return decode_array_length(machine, inst);
    case Op::Bitcast:
      if (inst.type().is_pointer() == inst.arg(0).type().is_pointer()) return {};
      [[fallthrough]];
    case Op::ConvertPtrToU:
    case Op::ConvertUToPtr: return decode_conversion(machine, inst);
    case Op::PtrEqual:
    case Op::PtrNotEqual:
    case Op::PtrDiff: return decode_comparison(machine, inst);
    default: return {};
  }
}

}  // namespace nacre::eval
