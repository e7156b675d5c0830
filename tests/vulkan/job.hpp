// One dispatch or draw as plain data: what the tests send to the process that holds the driver.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "nacre/enums.hpp"

namespace nacre::test {

using Bytes = std::vector<std::uint8_t>;

/// The width and height of every render target.
inline constexpr std::uint32_t frame_size = 16;
inline constexpr std::uint32_t samples_per_texel = 4;

enum class SlotKind : std::uint32_t {
  // Descriptors.
  UniformBuffer,
  StorageBuffer,
  UniformTexelBuffer,
  StorageTexelBuffer,
  Sampler,
  SampledImage,
  CombinedImageSampler,
  StorageImage,
  InputAttachment,
  AccelerationStructure,  ///< Always null, so every ray misses.
  // The rest.
  AddressedBuffer,
  PushConstants,
  VertexAttribute,
  ColorTarget,
  DepthTarget,
};

/// The shape of one resource, or of an array of descriptors. All descriptors are in set 0.
struct Slot {
  SlotKind kind = SlotKind::StorageBuffer;
  std::uint32_t number = 0;  ///< A binding or a location.
  std::uint32_t count = 1;
  ImageFormat format = ImageFormat::Unknown;
  Dim dim = Dim::Dim2D;
  std::uint32_t arrayed = 0;
  std::uint32_t multisampled = 0;  ///< Such an image is filled with its first texel.
  std::uint32_t is_depth = 0;      ///< An image in a depth format, or a sampler that compares.
  std::array<std::uint32_t, 3> extent = {1, 1, 1};
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  std::uint32_t attachment = 0;  ///< An input attachment's index.
  std::uint32_t write_mask = 0;  ///< A colour target's components.

  bool operator==(const Slot&) const = default;

  template <class... Kinds>
  bool is(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }
  bool is_descriptor() const { return kind <= SlotKind::AccelerationStructure; }
  bool is_target() const { return is(SlotKind::ColorTarget, SlotKind::DepthTarget); }
  bool is_image() const {
    return is_target() || is(SlotKind::SampledImage, SlotKind::CombinedImageSampler, SlotKind::StorageImage,
                             SlotKind::InputAttachment);
  }
  /// Whether a run gives its contents back.
  bool is_written() const {
    return multisampled == 0 && (is_target() || is(SlotKind::StorageBuffer, SlotKind::StorageTexelBuffer,
                                                   SlotKind::StorageImage, SlotKind::AddressedBuffer));
  }
  std::array<std::uint32_t, 3> extent_of(std::uint32_t level) const {
    std::array<std::uint32_t, 3> sizes = extent;
    for (std::uint32_t& size : sizes) size = size >> level != 0 ? size >> level : 1;
    return sizes;
  }
};

struct StageCode {
  ExecutionModel model = ExecutionModel::GLCompute;
  std::string entry;
  std::vector<std::uint32_t> words;

  bool operator==(const StageCode&) const = default;
};

struct SpecValue {
  std::uint32_t id;
  std::uint32_t size;
  std::uint64_t bits;

  bool operator==(const SpecValue&) const = default;
};

/// All that a pipeline is made from. With a fragment stage it draws triangles, and without, points
/// or patches.
struct Program {
  std::vector<StageCode> stages;
  std::vector<SpecValue> spec_values;
  std::vector<Slot> slots;
  std::uint32_t patch_size = 0;

  bool operator==(const Program&) const = default;
};

/// The bytes of each element of each slot. Descriptors past the last element repeat the elements.
/// An image holds its levels in turn, and in each its layers.
using Contents = std::vector<std::vector<Bytes>>;

/// A place in the contents that receives the address of an AddressedBuffer.
struct AddressPatch {
  std::uint32_t slot;
  std::uint32_t element;
  std::uint32_t offset;
  std::uint32_t target_slot;
};

struct Job {
  Program program;
  Contents contents;
  std::vector<AddressPatch> addresses;
  /// Workgroups; or vertices, instances and the first instance.
  std::array<std::uint32_t, 3> size = {1, 1, 1};
  std::uint32_t cpu_seconds = 30;
};

struct Outcome {
  std::string failure;  ///< Why the job did not run, or empty.
  Contents contents;    ///< Of the slots that are written; the others have no elements.
  std::vector<std::uint8_t> slot_changed;
};

struct DriverInfo {
  std::string obstacle;  ///< Why there is no driver to test on, or empty.
  std::string name;
  std::uint32_t subgroup_size = 0;
  bool is_lavapipe = false;
  std::vector<Capability> capabilities;
};

}  // namespace nacre::test
