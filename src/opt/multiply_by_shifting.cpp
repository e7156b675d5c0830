// Replaces a multiplication by a power of two with a shift. Drivers do so too, so -O does not.
//
//     %y = imul %x, 8u      =>      %y = shift_left_logical %x, 3u
#include <bit>

#include "nacre/extra_passes.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {

bool multiply_by_shifting(Shader& shader) {
  return instructions_pass(shader, any_of<Op::IMul>, [&](Builder& /*unused*/, Inst inst) {
    const auto is_power = [](Value factor) {
      return factor.is(Op::Constant) && factor.bits() >= 2 && std::has_single_bit(factor.bits());
    };
    const std::uint32_t side = is_power(inst.arg(1)) ? 1 : 0;
    if (!is_power(inst.arg(side))) return;
    inst.rewrite(Op::ShiftLeftLogical,
                 {inst.arg(1 - side), shader.u32(static_cast<std::uint32_t>(std::countr_zero(inst.arg(side).bits())))});
    // The top bit is a negative factor, which overflows for other operands than the shift does.
    inst.set_marks(inst.marks() & ~Mark::NoSignedWrap);
  });
}

}  // namespace nacre
