// Replaces a multiplication by a power of two with a shift. Drivers do so too, so -O does not.
//
//     %y = imul %x, 8u      =>      %y = shift_left_logical %x, 3u
#include <bit>

#include "nacre/extra_passes.hpp"

namespace nacre {

bool multiply_by_shifting(Shader& shader) {
  return track_progress(shader, [&] {
    walk(shader, [&](Inst inst) {
      if (!inst.is(Op::IMul)) return;
      for (const std::uint32_t side : {1U, 0U}) {
        const Value factor = inst.arg(side);
        if (!factor.is(Op::Constant) || factor.bits() < 2 || !std::has_single_bit(factor.bits())) continue;
        const Value places = shader.u32(static_cast<std::uint32_t>(std::countr_zero(factor.bits())));
        inst.rewrite(Op::ShiftLeftLogical, {inst.arg(1 - side), places});
        // The top bit is a negative factor, which overflows for other operands than the shift does.
        inst.set_marks(inst.marks() & ~Mark::NoSignedWrap);
        return;
      }
    });
  });
}

}  // namespace nacre
