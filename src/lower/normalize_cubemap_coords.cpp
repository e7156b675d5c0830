// Divides the direction of each cube lookup by its largest component, for hardware that picks the
// face but does not project onto it.
//
//     sample %cube, vec4(x, y, z, layer)   =>   m = max(|x|, |y|, |z|)
//                                               sample %cube, vec4(x / m, y / m, z / m, layer)
#include <algorithm>
#include <cmath>
#include <set>

#include "nacre/constants.hpp"
#include "nacre/image.hpp"
#include "nacre/lower.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/source.hpp"

namespace nacre {
namespace {

// The lanes that a maximum is taken over. Of constants only the largest matters.
struct Terms {
  std::set<std::pair<Id, std::uint32_t>> lanes;
  double constant = 0;
  bool operator==(const Terms&) const = default;
};

// Returns whether `lane` cannot be negative.
bool add_magnitude(Terms& terms, const Source& lane) {
  const std::optional<double> number = lane_float(lane.base, lane.swizzle[0]);
  if (number) terms.constant = std::max(terms.constant, std::fabs(*number));
  if (!number) terms.lanes.emplace(lane.base.id(), lane.swizzle[0]);
  return !lane.negate && (lane.abs || number >= 0);
}

bool add_maximum(Terms& terms, const Source& lane, unsigned depth = 2) {
  if (!lane.base.is(Op::FMax) || lane.negate || lane.abs || depth == 0) return add_magnitude(terms, lane);
  return add_maximum(terms, lane.operand(0), depth - 1) && add_maximum(terms, lane.operand(1), depth - 1);
}

// Recognises the work of an earlier run, even after it has been optimised or made scalar.
bool is_normalized(Value coord) {
  Terms direction;
  std::array<Terms, 3> divisors;
  for (std::uint32_t i = 0; i < 3; ++i) {
    const Source lane = Source::of_lane(coord, i);
    if (lane.base.is(Op::FDiv) && !add_maximum(divisors[i], lane.operand(1))) return false;
    add_magnitude(direction, lane.base.is(Op::FDiv) ? lane.operand(0) : lane);
  }
  // A constant needs no division if it is on the cube already, or is no direction at all.
  const bool is_on_the_cube = direction == Terms{{}, 1} && std::ranges::count(divisors, Terms()) == 3;
  return is_on_the_cube || std::ranges::count(divisors, direction) == 3;
}

void normalize(Builder& b, ImageAccess lookup) {
  const Value coord = lookup.coord();
  b.marks() = coord.marks() & Mark::RelaxedPrecision;  // the lookup's own precision is that of its texel
  const std::array xyz = {b.part(coord, 0), b.part(coord, 1), b.part(coord, 2)};
  const std::array size = {b.fabs(xyz[0]), b.fabs(xyz[1]), b.fabs(xyz[2])};
  const Value major = b.fmax(b.fmax(size[0], size[1]), size[2]);
  lookup.set_coord(
      b.build(coord.type(), [&](std::uint32_t i) { return i < 3 ? b.fdiv(xyz[i], major) : b.part(coord, i); }));

  // Gradients are in the direction's units, so they must shrink with it or the level would change.
  if (!lookup.gradient(0)) return;
  const Value divisor = b.splat(b.convert(major, lookup.gradient(0).type().scalar()), 3);
  lookup.set_operand(ImageOperands::Grad, {b.fdiv(lookup.gradient(0), divisor), b.fdiv(lookup.gradient(1), divisor)});
}

}  // namespace

bool normalize_cubemap_coords(Shader& shader) {
  return instructions_pass(shader, ImageAccess::matches, [](Builder& b, Inst inst) {
    const ImageAccess lookup(inst);
    if (lookup.uses_sampler() && lookup.dim() == Dim::Cube && !is_normalized(lookup.coord())) normalize(b, lookup);
  });
}

}  // namespace nacre
