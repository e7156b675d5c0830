// One invocation's load or store.
//
// Lock step is only one of the orders in which a GPU may run invocations, so what depends on the
// order is undefined: a byte that another invocation has written since the last barrier when it is
// read, and one that two have written with different values.
#include "eval/interpreter/machine.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

// A byte's writer is one invocation, or else a set in which those that are 15 apart share a bit.
constexpr std::uint32_t several_writers = 0x8000;

std::uint32_t as_set(std::uint32_t writer) {
  return writer >= several_writers ? writer : several_writers | 1U << writer % 15;
}

bool includes(std::uint32_t writer, std::uint32_t invocation) {
  return writer == invocation || (writer & as_set(invocation)) == as_set(invocation);
}

// The step limit bounds memory as well as time.
constexpr std::uint64_t steps_for_page = 16;

}  // namespace

Memory* Machine::memory_of(Pointer& pointer) {
  if (pointer.object != Pointer::physical)
    return pointer.object < objects_.size() ? objects_[pointer.object].memory : nullptr;
  return &memory_at(world_->locate(pointer.offset));
}

bool Machine::can_access(std::uint32_t invocation, Cells pointer, const Layout& type) {
  culprit_ = invocation;
  const Pointer target = Pointer::read(pointer.bits);
  bool is_in_range = target.is_stray == 0 && target.object < objects_.size();
  if (is_in_range && objects_[target.object].cells.bits != nullptr) {
    const std::uint32_t size = objects_[target.object].cells.lanes;
    is_in_range = target.offset <= size && type.lanes <= size - target.offset;
  }
  if (!is_in_range && world_->is_real()) fail(invocation, "an index is out of range");
  return is_in_range;
}

// Byte `index` of a scalar, with its first contents if this is its first access.
Byte* Machine::touch(Memory& memory, std::uint64_t offset, Leaf leaf, std::uint32_t index) {
  const std::size_t pages = memory.page_count();
  Byte* const wanted = &memory.at(offset + index);
  if (wanted->has(Byte::Present)) [[likely]]
    return wanted;
  std::array<Byte, sizeof(Lane)> first;
  first.fill({0, Byte::Present | Byte::Undefined, 0, 0, 0});
  if (memory.place().is_given()) world_->fetch(memory.place(), offset, leaf, first.data());
  for (std::uint32_t i = index; i < leaf.bytes(); ++i)
    if (Byte& byte = memory.at(offset + i); !byte.has(Byte::Present)) byte = first[i];
  steps_ += (memory.page_count() - pages) * steps_for_page;
  return wanted;
}

void Machine::load(std::uint32_t invocation, Cells pointer, const Layout& type, Cells result, bool is_atomic) {
  if (!can_access(invocation, pointer, type)) return result.undefine(type.lanes);
  Pointer source = Pointer::read(pointer.bits);
  if (const Slot cells = objects_[source.object].cells; cells.bits != nullptr) {
    result.copy(cells[invocation] + source.offset, type.lanes);
  } else {
    Memory& memory = *memory_of(source);
    Cells next = result;
    const auto read = [&](Leaf leaf, std::uint64_t offset) {
      Lane bits = 0;
      bool is_undefined = false;
      for (std::uint32_t i = 0; i < leaf.bytes(); ++i) {
        const Byte byte = *touch(memory, offset, leaf, i);
        const bool races = byte.epoch == epoch_ && !includes(byte.writer, invocation);
        bits |= Lane{byte.value} << 8 * i;
        is_undefined |= byte.has(Byte::Undefined) || (races && !is_atomic);
      }
      next.set(bits & low_mask(leaf.width), is_undefined);
      next = next + 1;
    };
    type.for_each_leaf(read, source.offset, source.matrix);
  }
  if (pointer.is_undefined(2)) std::fill_n(result.undefined, type.lanes, true);
}

void Machine::store(std::uint32_t invocation, Cells pointer, const Layout& type, Cells value, bool is_atomic) {
  if (!can_access(invocation, pointer, type)) return suspect("an index is out of range", invocation);
  if (pointer.is_undefined(2)) suspect("a store's address is undefined", invocation);
  Pointer target = Pointer::read(pointer.bits);
  if (const Slot cells = objects_[target.object].cells; cells.bits != nullptr)
    return (cells[invocation] + target.offset).copy(value, type.lanes);
  if (is_helper(invocation)) return;

  Memory& memory = *memory_of(target);
  const auto write = [&](Leaf leaf, std::uint64_t offset) {
    // A race spoils the whole scalar, even those of its bytes that agree.
    std::uint32_t writer = invocation;
    bool conflicts = false;
    for (std::uint32_t i = 0; i < leaf.bytes(); ++i) {
      const Byte old = *touch(memory, offset, leaf, i);
      if (is_atomic || old.epoch != epoch_ || old.writer == invocation) continue;
      writer = as_set(writer) | as_set(old.writer);
      conflicts |= old.value != static_cast<std::uint8_t>(*value.bits >> 8 * i) || old.has(Byte::Undefined);
    }
    const int flags = Byte::Present | Byte::Written | (leaf.kind == Leaf::Float ? Byte::Float : 0) |
                      (conflicts || *value.undefined ? Byte::Undefined : 0);
    for (std::uint32_t i = 0; i < leaf.bytes(); ++i)
      memory.at(offset + i) = {static_cast<std::uint8_t>(*value.bits >> 8 * i), static_cast<std::uint8_t>(flags & 15),
                               static_cast<std::uint8_t>(i == 0 ? leaf.bytes() & 15U : 0),
                               static_cast<std::uint16_t>(writer), epoch_};
    value = value + 1;
  };
  type.for_each_leaf(write, target.offset, target.matrix);
}

}  // namespace nacre::eval
