// Does in arithmetic what a simple texture unit leaves out: the projective divide, and texel offsets.
//
//     sample_proj %t, vec3(u, v, q)    =>   sample %t, vec2(u / q, v / q)
//     fetch %t, xy, ConstOffset o      =>   fetch %t, xy + o
//     gather %t, uv, ConstOffset o     =>   gather %t, uv + o / size(%t)
#include "nacre/image.hpp"
#include "nacre/lower.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

void divide_by_projector(Builder& b, ImageAccess lookup) {
  const Value coord = lookup.coord();
  const Value q = b.part(coord, lookup.position_lanes());
  const Type position = b.shader().vector_type(q.type(), lookup.position_lanes());
  lookup.set_coord(b.build(position, [&](std::uint32_t i) { return b.fdiv(b.part(coord, i), q); }));
  if (const Value reference = lookup.depth_reference())
    lookup.set_depth_reference(b.fdiv(reference, b.convert(q, reference.type())));
  lookup.remove_projection();
}

Value size_of_level(Builder& b, ImageAccess lookup) {
  Shader& shader = b.shader();
  shader.add_capability(Capability::ImageQuery);
  const Value image = b.emit(Op::Image, lookup.image_type(), {lookup.image()});
  image.set_marks(lookup.image().marks() & Mark::NonUniform);
  Value level = shader.i32(0);
  if (lookup.lod()) {
    const Value nearest = b.convert(b.alu(Op::RoundEven, {lookup.lod()}), shader.int_type());
    const Value last = b.isub(b.emit(Op::ImageQueryLevels, shader.int_type(), {image}), shader.i32(1));
    level = b.alu(Op::SClamp, {nearest, level, last});
  }
  const std::uint32_t lanes = lookup.position_lanes() + (lookup.is_arrayed() ? 1 : 0);
  return b.emit(Op::ImageQuerySizeLod, shader.vector_type(shader.int_type(), lanes), {image, level});
}

// `size` is no value where the coordinates count texels.
Value offset_coord(Builder& b, ImageAccess lookup, Value offset, Value size) {
  const Value coord = lookup.coord();
  const Type scalar = coord.type().scalar();
  return b.build(coord.type(), [&](std::uint32_t i) {
    const Value lane = b.part(coord, i);
    if (i >= lookup.position_lanes()) return lane;
    // An offset is signed, whatever its type says.
    Value step = b.convert(b.convert(b.part(offset, i), b.shader().int_type(offset.type().width())), scalar);
    if (size) step = b.fdiv(step, b.convert(b.part(size, i), scalar));
    return scalar.is_float() ? b.fadd(lane, step) : b.iadd(lane, step);
  });
}

// With four offsets each lane is a gather of its own, whose last lane is the texel at the offset.
Value split_gather(Builder& b, ImageAccess gather, ImageOperands which, Value size) {
  return b.build(gather.type(), [&](std::uint32_t i) {
    const Value coord = offset_coord(b, gather, b.part(gather.operand(which), i), size);
    const ImageAccess single(copy_instruction(b, gather, gather.type(), operands_of(gather)));
    single.set_coord(coord);
    single.remove_operand(which);
    return b.extract(single, 3);
  });
}

void lower_offsets(Builder& b, ImageAccess lookup) {
  for (const ImageOperands which :
       {ImageOperands::ConstOffset, ImageOperands::Offset, ImageOperands::ConstOffsets, ImageOperands::Offsets}) {
    const Value offset = lookup.operand(which);
    const bool is_fourfold = offset.type().is_array();
    if (!offset || (is_fourfold && !lookup.type().is_vector())) continue;  // residency cannot be merged
    const Value size = lookup.counts_in_texels() ? Value() : size_of_level(b, lookup);
    if (is_fourfold) return lookup.replace_with(split_gather(b, lookup, which, size));
    lookup.set_coord(offset_coord(b, lookup, offset, size));
    lookup.remove_operand(which);
  }
}

}  // namespace

bool lower_tex(Shader& shader, const TexOptions& options) {
  return instructions_pass(shader, ImageAccess::matches, [&](Builder& b, Inst inst) {
    const ImageAccess lookup(inst);
    b.marks() = Mark::None;  // the lookup's precision is that of its texel, not of its coordinates
    if (options.projection && lookup.is_projective()) divide_by_projector(b, lookup);
    if (!lookup.is_projective() && (lookup.has_known_level() ? options.offsets : options.sample_offsets))
      lower_offsets(b, lookup);
  });
}

}  // namespace nacre
