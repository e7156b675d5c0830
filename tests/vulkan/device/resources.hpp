// The buffers, images and samplers of one job.
#pragma once

#include <span>

#include "vulkan/device/device.hpp"

namespace nacre::test {

/// One mapped buffer that holds the contents of every job in turn. So equal jobs see equal addresses.
struct Arena {
  static constexpr VkDeviceSize size = VkDeviceSize{64} << 20U;

  explicit Arena(const Device& device);

  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;
  std::uint8_t* bytes = nullptr;
};

/// One element of a slot. An image is copied from its place in the arena, and back.
struct Resource {
  VkDeviceSize offset = 0;
  std::span<std::uint8_t> bytes;
  VkBufferView texels = VK_NULL_HANDLE;
  VkImage image = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;
};

class Resources {
 public:
  Resources(const Device& device, const Arena& arena, const Job& job);

  const std::vector<Resource>& of(std::size_t slot) const { return resources_[slot]; }
  VkDescriptorSet make_descriptor_set(VkDescriptorSetLayout layout);
  void record_uploads(VkCommandBuffer commands) const;
  void record_downloads(VkCommandBuffer commands) const;
  /// What the written slots hold now.
  Contents written() const;

 private:
  Resource make(const Slot& slot, const Bytes& contents);
  void make_image(const Slot& slot, Resource& resource);
  VkSampler make_sampler(const Slot& slot);
  void write_descriptors(VkDescriptorSet set, const Slot& slot, const std::vector<Resource>& elements) const;

  const Device& device_;
  const Arena& arena_;
  const std::vector<Slot>& slots_;
  Owner owner_;
  VkDeviceSize used_ = 0;
  std::vector<std::vector<Resource>> resources_;
};

}  // namespace nacre::test
