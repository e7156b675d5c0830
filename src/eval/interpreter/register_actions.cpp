// Registers. A uniform one is a single cell for each subgroup, and a write to it is not masked, so a
// shader that breaks its promise goes wrong here as it would on a GPU.
#include "eval/interpreter/machine.hpp"
#include "nacre/registers.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

class RegisterCells {
 public:
  RegisterCells(Machine& machine, Register reg) : slot_(machine.slot(reg)), is_uniform_(reg.is_uniform()) {}

  std::uint32_t lanes() const { return slot_.lanes; }
  // The promise is for regions that run in order.
  std::uint32_t owner(const Machine& machine, std::uint32_t invocation) const {
    if (!is_uniform_ || machine.launch().reverses_regions) return invocation;
    const std::uint32_t size = machine.setup().subgroup_size;
    return (machine.launch().first_index % size + invocation) / size;
  }
  Cells of(const Machine& machine, std::uint32_t invocation) const { return slot_[owner(machine, invocation)]; }

 private:
  Slot slot_;
  bool is_uniform_;
};

// The element that an access names.
class Element {
 public:
  Element(Machine& machine, RegisterAccess access)
      : cells(machine, access.reg()),
        lanes(machine.layout(access.reg().type()).lanes),
        base_(access.base()),
        length_(access.reg().length()) {
    if (!access.index()) return;
    index_ = machine.slot(access.index(), 1);
    width_ = access.index().type().width();
  }

  bool has_undefined_index(std::uint32_t invocation) const { return width_ != 0 && index_.undefined[invocation]; }
  /// Nothing if the index is out of range.
  std::optional<Cells> find(Machine& machine, std::uint32_t invocation) const {
    const std::uint64_t at =
        base_ + (width_ != 0 ? static_cast<std::uint64_t>(sign_extend(index_.bits[invocation], width_)) : 0);
    if (at < length_) return cells.of(machine, invocation) + at * lanes;
    if (machine.world().is_real()) machine.fail(invocation, "an index is out of range");
    return std::nullopt;
  }

  RegisterCells cells;
  std::uint32_t lanes;

 private:
  std::uint32_t base_;
  std::uint32_t length_;
  Slot index_ = {};
  std::uint32_t width_ = 0;
};

Action decode_read(Machine& machine, RegisterAccess read) {
  return [element = Element(machine, read), result = machine.slot(read)](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      const std::optional<Cells> cells = element.find(m, i);
      if (cells && !element.has_undefined_index(i)) {
        result[i].copy(*cells, result.lanes);
      } else {
        result[i].undefine(result.lanes);
      }
    }
  };
}

// Of those who share a cell, the first with a defined value wins.
Action decode_write(Machine& machine, RegisterAccess write) {
  const Element element(machine, write);
  const std::uint32_t mask = write.is(Op::WriteLanes) ? write.literal(2) : 0;
  return [element, mask, value = machine.slot(write.value(), element.lanes)](Machine& m) {
    std::optional<std::uint32_t> last_owner;
    for (const std::uint32_t i : m.active()) {
      const std::optional<Cells> cells = element.find(m, i);
      if (!cells || element.has_undefined_index(i)) m.suspect("an index is undefined or out of range", i);
      if (!cells) continue;
      const bool is_first = std::exchange(last_owner, element.cells.owner(m, i)) != element.cells.owner(m, i);
      for (std::uint32_t lane = 0; lane < value.lanes; ++lane)
        if ((mask == 0 || (mask >> lane & 1U) != 0) && (is_first || cells->undefined[lane]))
          (*cells + lane).copy(value[i] + lane, 1);
    }
  };
}

}  // namespace

Action decode_register(Machine& machine, Inst inst) {
  if (inst.is(Op::ReadRegister)) return decode_read(machine, RegisterAccess(inst));
  if (is_register_write(inst)) return decode_write(machine, RegisterAccess(inst));
  if (!inst.has(Trait::Register)) return {};
  return [cells = RegisterCells(machine, Register(inst))](Machine& m) {
    for (const std::uint32_t i : m.active()) cells.of(m, i).undefine(cells.lanes());
  };
}

}  // namespace nacre::eval
