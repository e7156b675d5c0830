#include "nacre/image.hpp"

#include <bit>

#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

std::uint32_t parameter_count(std::uint32_t mask) {
  const std::uint32_t bare = bit_of(ImageOperands::NonPrivateTexel) | bit_of(ImageOperands::VolatileTexel) |
                             bit_of(ImageOperands::SignExtend) | bit_of(ImageOperands::ZeroExtend) |
                             bit_of(ImageOperands::Nontemporal);
  return static_cast<std::uint32_t>(std::popcount(mask & ~bare)) + (has_flag(mask, ImageOperands::Grad) ? 1 : 0);
}

}  // namespace

std::uint32_t ImageAccess::position_lanes() const {
  if (dim() == Dim::Dim1D || dim() == Dim::Buffer) return 1;
  return dim() == Dim::Dim3D || dim() == Dim::Cube ? 3 : 2;
}

// Parameters follow the mask in the order of their bits.
std::uint32_t ImageAccess::position_of(ImageOperands which) const {
  return form().mask_operand + 1U + parameter_count(mask() & (bit_of(which) - 1));
}

Value ImageAccess::operand(ImageOperands which, std::uint32_t parameter) const {
  return has_flag(mask(), which) ? arg(position_of(which) + parameter) : Value();
}

Value ImageAccess::offset() const {
  return operand(has_flag(mask(), ImageOperands::Offset) ? ImageOperands::Offset : ImageOperands::ConstOffset);
}

void ImageAccess::set_operand(ImageOperands which, Values parameters) const { splice(which, parameters, true); }

void ImageAccess::remove_operand(ImageOperands which) const {
  if (has_flag(mask(), which)) splice(which, {}, false);
}

void ImageAccess::splice(ImageOperands which, Values parameters, bool is_present) const {
  const std::uint32_t new_mask = is_present ? mask() | bit_of(which) : mask() & ~bit_of(which);
  std::vector<Value> all = operands_of(*this);
  if (all.size() == form().mask_operand) all.emplace_back();
  all[form().mask_operand] = shader().literal(new_mask);
  const auto first = all.begin() + position_of(which);
  all.insert(all.erase(first, first + parameter_count(mask() & bit_of(which))), parameters.begin(), parameters.end());
  if (new_mask == 0) all.pop_back();
  set_args(all);
}

void ImageAccess::remove_projection() const {
  if (is_projective()) rewrite(form().unprojected, operands_of(*this));
}

}  // namespace nacre
