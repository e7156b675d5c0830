#include "ir/image_rules.hpp"

#include "ir/typing.hpp"

namespace nacre {
namespace {

bool has_lanes(Type type, Op scalar, std::uint32_t least) {
  return (type.is_vector() ? Type(type.arg(0)) : type).is(scalar) && type.lanes() >= least;
}

const char* check_image_operands(ImageAccess access) {
  const std::uint32_t lanes = access.position_lanes();
  for (const ImageOperands which : {ImageOperands::ConstOffset, ImageOperands::Offset})
    if (const Value offset = access.operand(which); offset && !has_lanes(offset.type(), Op::TypeInt, lanes))
      return "an offset is an integer for each coordinate";
  for (const ImageOperands which : {ImageOperands::ConstOffsets, ImageOperands::Offsets}) {
    const Type four = access.operand(which).type();
    const bool suits = access.kind() == ImageAccess::Kind::Gather && four.is(Op::TypeArray) &&
                       has_lanes(four.element(), Op::TypeInt, lanes) &&
                       (!access.type().is_vector() || (access.type().lanes() == 4 && four.length() == 4));
    if (access.operand(which) && !suits)
      return "four offsets are for a gather, and each is an integer for each coordinate";
  }
  for (const std::uint32_t axis : {0U, 1U}) {
    const Type gradient = access.gradient(axis).type();
    if (access.gradient(axis) && (!has_lanes(gradient, Op::TypeFloat, lanes) || gradient.lanes() != lanes))
      return "a gradient is a float for each coordinate";
  }
  return unless(!access.lod() || access.lod().type().is(access.uses_sampler() ? Op::TypeFloat : Op::TypeInt),
                "the level is a float for a sample, and otherwise an integer");
}

}  // namespace

const char* find_image_fault(ImageAccess access) {
  if (!access.image().type().is(access.uses_sampler() ? Op::TypeSampledImage : Op::TypeImage))
    return access.uses_sampler() ? "the first operand is not a sampled image" : "the first operand is not an image";
  if (!has_lanes(access.coord().type(), access.uses_sampler() ? Op::TypeFloat : Op::TypeInt,
                 access.position_lanes() + (access.is_projective() ? 1 : 0)))
    return "the coordinates do not suit the image";
  if (access.depth_reference() && !access.depth_reference().type().is_float()) return "the reference is not a float";
  return access.has_optional_operands() ? check_image_operands(access) : nullptr;
}

}  // namespace nacre
