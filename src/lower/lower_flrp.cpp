// Expands mix() by the formula that defines it, which is exact at both ends.
//
//     fmix x, y, a   =>   x * (1 - a) + y * a
#include "nacre/constants.hpp"
#include "nacre/lower.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {

bool lower_flrp(Shader& shader) {
  return lower_instructions(shader, any_of<Op::FMix>, [](Builder& b, Inst mix) {
    const Value weight = mix.arg(2);
    const Value first = b.fmul(mix.arg(0), b.fsub(float_constant(mix.type(), 1), weight));
    return b.fadd(first, b.fmul(mix.arg(1), weight));
  });
}

}  // namespace nacre
