#include "vulkan/port.hpp"

#include <algorithm>
#include <bit>

#include "support/half.hpp"
#include "vulkan/texel_format.hpp"

namespace nacre::test {
namespace {

// Robust access answers for the rest of a larger block.
constexpr std::uint32_t largest_buffer = 1U << 18U;
constexpr std::uint32_t descriptors_in_open_array = 256;
constexpr std::uint32_t texels_in_buffer = 1024;

struct MatrixLayout {
  std::uint32_t stride = 0;
  bool is_row_major = false;
};

class FieldFinder {
 public:
  FieldFinder(Port& port, const AddressFinder& find_address) : port_(port), find_address_(find_address) {}

  void add(Type type, std::uint32_t offset, MatrixLayout matrix) {
    if (offset >= largest_buffer) return;
    const bool may_be_address =
        type.is_pointer() || (type.scalar().is_int() && type.width() >= 32 && type.width() * type.lanes() == 64);
    if (const auto target = may_be_address ? find_address_(type) : std::nullopt)
      return port_.add({Field::Address, 8, offset, *target});
    if (type.is_struct()) return add_members(type, offset);
    if (type.is_array()) return add_elements(type, offset, matrix);

    const std::uint32_t size = type.width() / 8;
    if (size == 0) throw CannotRun("a buffer holds a " + std::string(name_of(type.op())));
    const Type column = type.is_matrix() ? type.element() : type;
    const bool is_row_major = type.is_matrix() && matrix.is_row_major;
    for (std::uint32_t c = 0; c < (type.is_matrix() ? type.length() : 1); ++c) {
      for (std::uint32_t r = 0; r < column.lanes(); ++r) {
        const std::uint32_t within = is_row_major ? r * matrix.stride + c * size : c * matrix.stride + r * size;
        port_.add({type.scalar().is_float() && size > 1 ? Field::Float : Field::Integer, size, offset + within});
      }
    }
  }

 private:
  void add_members(Type type, std::uint32_t offset) {
    for (std::uint32_t i = 0; i < type.length(); ++i)
      add(type.element(i), offset + decoration_of(type, i, Decoration::Offset).value_or(0),
          {decoration_of(type, i, Decoration::MatrixStride).value_or(0),
           decoration_of(type, i, Decoration::RowMajor).has_value()});
  }

  void add_elements(Type type, std::uint32_t offset, MatrixLayout matrix) {
    const std::uint32_t stride = std::max(decoration_of(type, Decoration::ArrayStride).value_or(0), 1U);
    std::uint32_t length = default_length(type);
    if (length == 0) length = std::clamp(16384 / stride, 8U, 1024U);
    for (std::uint64_t i = 0; i < length && offset + i * stride < largest_buffer; ++i)
      add(type.element(), static_cast<std::uint32_t>(offset + i * stride), matrix);
  }

  Port& port_;
  const AddressFinder& find_address_;
};

SlotKind kind_of_image(Type image, bool has_sampler) {
  const auto dim = image.literal<Dim>(1);
  const bool is_storage = image.literal(5) == 2;
  if (dim == Dim::SubpassData) return SlotKind::InputAttachment;
  if (dim == Dim::Buffer) return is_storage ? SlotKind::StorageTexelBuffer : SlotKind::UniformTexelBuffer;
  if (is_storage) return SlotKind::StorageImage;
  return has_sampler ? SlotKind::CombinedImageSampler : SlotKind::SampledImage;
}

void shape_image(Slot& slot, Type image, bool is_compared) {
  const bool is_sampled = slot.is(SlotKind::SampledImage, SlotKind::CombinedImageSampler);
  slot.dim = image.literal<Dim>(1);
  slot.arrayed = image.literal(3);
  slot.multisampled = image.literal(4);
  slot.is_depth = is_sampled && is_compared ? 1 : 0;
  slot.format = image.literal<ImageFormat>(6);
  if (slot.format == ImageFormat::Unknown) slot.format = widest_format(Type(image.arg(0)));
  if (slot.is_depth != 0) slot.format = ImageFormat::R32f;
  switch (slot.dim) {
    case Dim::Buffer: slot.extent = {texels_in_buffer, 1, 1}; break;
    case Dim::Dim1D: slot.extent = {frame_size, 1, 1}; break;
    case Dim::Dim3D: slot.extent = {8, 8, 8}; break;
    default: slot.extent = {frame_size, frame_size, 1};
  }
  slot.layers = (slot.dim == Dim::Cube ? 6 : 1) * (slot.arrayed != 0 ? 3 : 1);
  if (is_sampled && slot.multisampled == 0) slot.levels = std::bit_width(slot.extent[0]);
}

}  // namespace

double float_from_bits(std::uint64_t bits, std::uint32_t size) {
  if (size == 2) return half_to_double(static_cast<std::uint16_t>(bits));
  return size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::uint64_t float_to_bits(double value, std::uint32_t size) {
  if (size == 2) return double_to_half(value);
  return size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : std::bit_cast<std::uint64_t>(value);
}

void Port::add(const Field& field) {
  fields.push_back(field);
  size = std::max(size, field.offset + field.size);
}

void Port::append_texels(std::uint32_t count) {
  const TexelFormat format = texel_format(slot.format);
  const Field::Kind kind = format.reading == TexelFormat::Float        ? Field::Float
                           : format.reading == TexelFormat::Normalized ? Field::Normalized
                                                                       : Field::Integer;
  for (std::uint32_t i = 0; i < count * format.components; ++i) append(kind, format.component_size);
}

Port image_port(const Slot& slot, std::string name) {
  Port port = {.slot = slot, .name = std::move(name)};
  for (std::uint32_t level = 0; level < slot.levels; ++level) {
    const auto [width, height, depth] = slot.extent_of(level);
    port.append_texels(width * height * depth * slot.layers);
  }
  return port;
}

Slot descriptor_slot(Value variable, bool is_compared) {
  Slot slot;
  Type type = contents_of(variable);
  if (!type) throw CannotRun("a resource has no type");
  for (; type.is_array(); type = type.element())
    slot.count *= default_length(type) != 0 ? default_length(type) : descriptors_in_open_array;

  if (type.is_struct()) {
    const bool is_uniform = storage_of(variable) == StorageClass::Uniform && !type.decoration(Decoration::BufferBlock);
    slot.kind = is_uniform ? SlotKind::UniformBuffer : SlotKind::StorageBuffer;
  } else if (type.is(Op::TypeSampler)) {
    slot.kind = SlotKind::Sampler;
    slot.format = ImageFormat::Rgba32f;
    slot.is_depth = is_compared ? 1 : 0;
  } else if (type.is(Op::TypeImage, Op::TypeSampledImage)) {
    const Type image = type.is(Op::TypeImage) ? type : Type(type.arg(0));
    slot.kind = kind_of_image(image, image != type);
    slot.attachment = decoration_of(variable, Decoration::InputAttachmentIndex).value_or(0);
    shape_image(slot, image, is_compared);
  } else if (type.is(Op::TypeAccelerationStructureKHR)) {
    slot.kind = SlotKind::AccelerationStructure;
  } else {
    throw CannotRun("a resource is a " + std::string(name_of(type.op())));
  }
  return slot;
}

ImageFormat widest_format(Type scalar) {
  if (scalar.width() == 64) throw CannotRun("a texel or attribute of 64 bits");
  if (scalar.is_float()) return ImageFormat::Rgba32f;
  return scalar.is_signed() ? ImageFormat::Rgba32i : ImageFormat::Rgba32ui;
}

std::uint32_t default_length(Type type) {
  if (type.is(Op::TypeArray) && type.arg(1).is(Op::SpecConstant)) return static_cast<std::uint32_t>(type.arg(1).bits());
  return type.length();
}

void add_fields(Port& port, Type type, std::uint32_t offset, const AddressFinder& find_address) {
  FieldFinder(port, find_address).add(type, offset, {});
}

}  // namespace nacre::test
