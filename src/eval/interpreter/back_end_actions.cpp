// The operations that lowerings leave for back ends: modifiers, and buffers addressed in bytes.
#include <algorithm>

#include "eval/interpreter/machine.hpp"
#include "nacre/source.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

Action decode_modify(Machine& machine, Inst inst) {
  const Source source = Source::of(inst);
  Machine::expect(source.base != inst);
  const Lane sign = Lane{1} << (inst.type().width() - 1);
  return [result = machine.slot(inst), base = machine.slot(source.base), swizzle = source.swizzle,
          cleared = source.abs ? sign : 0, flipped = source.negate ? sign : 0](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      for (std::uint32_t lane = 0; lane < result.lanes; ++lane) {
        const Cells from = base[i] + swizzle[lane];
        (result[i] + lane).set((*from.bits & ~cleared) ^ flipped, *from.undefined);
      }
    }
  };
}

Action decode_byte_address(Machine& machine, Inst inst) {
  Machine::expect(machine.is_shared(inst.type().storage_class()));
  return [result = machine.slot(inst, 2), buffer = machine.slot(inst.arg(0), 2), offset = machine.slot(inst.arg(1), 1),
          alignment = std::max(inst.literal(2), 1U)](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      const bool is_undefined = offset.undefined[i] || buffer[i].is_undefined(2);
      if (!is_undefined && offset.bits[i] % alignment != 0) m.fail(i, "the offset lacks its stated alignment");
      Pointer pointer = Pointer::read(buffer[i].bits);
      pointer.offset += offset.bits[i];
      pointer.matrix = {};
      pointer.write(result[i].bits);
      std::fill_n(result[i].undefined, 2, is_undefined);
    }
  };
}

Action decode_buffer_size(Machine& machine, Inst inst) {
  const Layout& block = machine.layout(inst.arg(0).type().pointee());
  Machine::expect(!block.members.empty());
  return [result = machine.slot(inst, 1), buffer = machine.slot(inst.arg(0), 2), last = block.members.back(),
          mask = low_mask(inst.type().width())](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      Pointer pointer = Pointer::read(buffer[i].bits);
      const Memory* memory = m.memory_of(pointer);
      if (memory == nullptr || pointer.is_stray != 0 || buffer[i].is_undefined(2)) {
        result[i].undefine(1);
      } else {
        const std::uint64_t end =
            m.world().buffer_size(memory->place(), pointer.offset + last.offset, last.layout->stride);
        result[i].set((end - std::min(end, pointer.offset % descriptor_stride)) & mask);
      }
    }
  };
}

}  // namespace

Action decode_back_end(Machine& machine, Inst inst) {
  switch (inst.op()) {
    case Op::Modify: return decode_modify(machine, inst);
    case Op::ByteAddress: return decode_byte_address(machine, inst);
    case Op::BufferSize: return decode_buffer_size(machine, inst);
    default: return {};
  }
}

}  // namespace nacre::eval
