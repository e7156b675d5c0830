// The image view: one shape for every sample, gather, fetch, read, write and level-of-detail query.
#pragma once

#include <cstdint>

#include "nacre/shader.hpp"

namespace nacre {

class ImageAccess : public Value {
 public:
  enum class Kind : std::uint8_t { None, Sample, Gather, QueryLod, Fetch, Read, Write };

  /// For any other instruction the kind is None, and nothing else may be asked.
  explicit ImageAccess(Inst inst) : Value(inst) {}

  /// A filter for instructions_pass().
  static bool matches(Inst inst) { return ImageAccess(inst).kind() != Kind::None; }

  Kind kind() const { return form().kind; }
  /// Whether its coordinates are filtered by a sampler, as opposed to naming a texel.
  bool uses_sampler() const { return kind() == Kind::Sample || kind() == Kind::Gather || kind() == Kind::QueryLod; }
  bool is_projective() const { return form().unprojected != Op::None; }

  /// The image, or the sampled image if it uses a sampler.
  Value image() const { return arg(0); }
  Type image_type() const { return image().type().is(Op::TypeImage) ? image().type() : Type(image().type().arg(0)); }
  Dim dim() const { return image_type().literal<Dim>(1); }
  bool is_arrayed() const { return image_type().literal(3) != 0; }
  /// How many lanes of coord() give the position. A layer or a divisor follows them.
  std::uint32_t position_lanes() const;
  /// Whether its coordinates are in texels, and not in fractions of the image.
  bool counts_in_texels() const { return !uses_sampler() || dim() == Dim::Rect; }
  /// Whether the sampler has no say in the level that is read, and so in the size of an offset.
  bool has_known_level() const { return counts_in_texels() || (kind() == Kind::Gather && !lod() && !bias()); }

  // Each of these is no value where the instruction has none.

  Value coord() const { return arg(1); }
  Value depth_reference() const { return form().has_reference ? arg(2) : Value(); }
  Value lod() const { return operand(ImageOperands::Lod); }
  Value bias() const { return operand(ImageOperands::Bias); }
  /// Along the screen's x (0) or y (1).
  Value gradient(std::uint32_t axis) const { return operand(ImageOperands::Grad, axis); }
  /// Constant or not.
  Value offset() const;
  bool has_optional_operands() const { return mask() != 0; }
  /// A parameter of any optional operand.
  Value operand(ImageOperands which, std::uint32_t parameter = 0) const;

  void set_coord(Value value) const { set_arg(1, value); }
  void set_depth_reference(Value value) const { set_arg(2, value); }
  /// Adds an optional operand, or replaces its parameters.
  void set_operand(ImageOperands which, Values parameters) const;
  void remove_operand(ImageOperands which) const;
  /// Makes it the operation that does not divide. The caller divides the coordinates.
  void remove_projection() const;

 private:
  struct Form {
    Kind kind = Kind::None;
    std::uint8_t mask_operand = 2;
    bool has_reference = false;
    Op unprojected = Op::None;
  };

  Form form() const {
    switch (op()) {
      case Op::ImageSampleImplicitLod:
      case Op::ImageSampleExplicitLod:
      case Op::ImageSparseSampleImplicitLod:
      case Op::ImageSparseSampleExplicitLod: return {Kind::Sample};
      case Op::ImageSampleDrefImplicitLod:
      case Op::ImageSampleDrefExplicitLod:
      case Op::ImageSparseSampleDrefImplicitLod:
      case Op::ImageSparseSampleDrefExplicitLod: return {Kind::Sample, 3, true};
      case Op::ImageSampleProjImplicitLod: return {Kind::Sample, 2, false, Op::ImageSampleImplicitLod};
      case Op::ImageSampleProjExplicitLod: return {Kind::Sample, 2, false, Op::ImageSampleExplicitLod};
      case Op::ImageSampleProjDrefImplicitLod: return {Kind::Sample, 3, true, Op::ImageSampleDrefImplicitLod};
      case Op::ImageSampleProjDrefExplicitLod: return {Kind::Sample, 3, true, Op::ImageSampleDrefExplicitLod};
      case Op::ImageGather:
      case Op::ImageSparseGather: return {Kind::Gather, 3};
      case Op::ImageDrefGather:
      case Op::ImageSparseDrefGather: return {Kind::Gather, 3, true};
      case Op::ImageQueryLod: return {Kind::QueryLod};
      case Op::ImageFetch:
      case Op::ImageSparseFetch: return {Kind::Fetch};
      case Op::ImageRead:
      case Op::ImageSparseRead: return {Kind::Read};
      case Op::ImageWrite: return {Kind::Write, 3};
      default: return {};
    }
  }
  std::uint32_t mask() const { return literal(form().mask_operand); }
  std::uint32_t position_of(ImageOperands which) const;
  void splice(ImageOperands which, Values parameters, bool is_present) const;
};

}  // namespace nacre
