#include "vulkan/device/resources.hpp"

#include <algorithm>
#include <cstring>

#include "vulkan/driver.hpp"
#include "vulkan/texel_format.hpp"

namespace nacre::test {
namespace {

// No driver may ask for more alignment than this.
constexpr VkDeviceSize alignment = 256;
// Zeros after each resource, for physical pointers that stray a little.
constexpr VkDeviceSize gap = 4096;

VkImageAspectFlags aspect_of(const Slot& slot) {
  return slot.is_depth != 0 ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageSubresourceRange whole(const Slot& slot) { return {aspect_of(slot), 0, slot.levels, 0, slot.layers}; }

VkImageViewType view_type_of(const Slot& slot) {
  const bool arrayed = slot.arrayed != 0;
  switch (slot.dim) {
    case Dim::Dim1D: return arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case Dim::Dim3D: return VK_IMAGE_VIEW_TYPE_3D;
    case Dim::Cube: return arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default: return arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

VkImageUsageFlags usage_of(const Slot& slot) {
  switch (slot.kind) {
    case SlotKind::StorageImage: return VK_IMAGE_USAGE_STORAGE_BIT;
    case SlotKind::InputAttachment: return VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    case SlotKind::ColorTarget: return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    case SlotKind::DepthTarget: return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    default: return VK_IMAGE_USAGE_SAMPLED_BIT;
  }
}

std::vector<VkBufferImageCopy> copies_of(const Slot& slot, VkDeviceSize offset) {
  std::vector<VkBufferImageCopy> copies;
  for (std::uint32_t level = 0; level < slot.levels; ++level) {
    const auto [width, height, depth] = slot.extent_of(level);
    copies.push_back({.bufferOffset = offset,
                      .imageSubresource = {aspect_of(slot), level, 0, slot.layers},
                      .imageExtent = {width, height, depth}});
    offset += VkDeviceSize{width} * height * depth * slot.layers * texel_format(slot.format).size();
  }
  return copies;
}

void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags next_stages, VkAccessFlags next_access) {
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT, next_access};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, next_stages, 0, 1, &barrier, 0, nullptr, 0,
                       nullptr);
}

void record_upload(VkCommandBuffer commands, VkBuffer arena, const Slot& slot, const Resource& resource) {
  const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = resource.image,
                                        .subresourceRange = whole(slot)};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &barrier);
  if (slot.multisampled != 0) {  // nothing can be copied into such an image
    VkClearColorValue color = {};
    std::memcpy(&color, resource.bytes.data(), sizeof color);
    vkCmdClearColorImage(commands, resource.image, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &barrier.subresourceRange);
  } else {
    const std::vector<VkBufferImageCopy> copies = copies_of(slot, resource.offset);
    vkCmdCopyBufferToImage(commands, arena, resource.image, VK_IMAGE_LAYOUT_GENERAL, count_of(copies), copies.data());
  }
}

}  // namespace

Arena::Arena(const Device& device) {
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size,
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  check(vkCreateBuffer(device.handle, &info, nullptr, &buffer), "making a buffer");
  VkMemoryRequirements needs = {};
  vkGetBufferMemoryRequirements(device.handle, buffer, &needs);
  VkDeviceMemory memory =
      device.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device.handle, buffer, memory, 0), "binding memory");
  void* mapped = nullptr;
  check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "mapping memory");
  bytes = static_cast<std::uint8_t*>(mapped);
  const VkBufferDeviceAddressInfo query = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer};
  address = vkGetBufferDeviceAddress(device.handle, &query);
}

Resources::Resources(const Device& device, const Arena& arena, const Job& job)
    : device_(device), arena_(arena), slots_(job.program.slots), owner_(device), resources_(slots_.size()) {
  for (std::size_t i = 0; i < slots_.size(); ++i)
    for (const Bytes& contents : job.contents[i]) resources_[i].push_back(make(slots_[i], contents));
  for (const AddressPatch& patch : job.addresses) {
    const VkDeviceAddress address = arena.address + resources_[patch.target_slot][0].offset;
    std::memcpy(&resources_[patch.slot][patch.element].bytes[patch.offset], &address, sizeof address);
  }
}

Resource Resources::make(const Slot& slot, const Bytes& contents) {
  const VkDeviceSize room = (contents.size() + gap + alignment - 1) / alignment * alignment;
  if (used_ + room > Arena::size) throw CannotRun("the resources are too large");
  Resource resource = {.offset = used_, .bytes = {arena_.bytes + used_, contents.size()}};
  used_ += room;
  std::fill_n(std::ranges::copy(contents, resource.bytes.data()).out, room - contents.size(), 0);

  if (slot.is_image()) make_image(slot, resource);
  if (slot.is(SlotKind::Sampler, SlotKind::CombinedImageSampler)) resource.sampler = make_sampler(slot);
  if (slot.is(SlotKind::UniformTexelBuffer, SlotKind::StorageTexelBuffer)) {
    resource.texels = owner_.make(vkCreateBufferView, vkDestroyBufferView,
                                  {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = arena_.buffer,
                                   .format = format_of(slot),
                                   .offset = resource.offset,
                                   .range = contents.size()});
  }
  return resource;
}

void Resources::make_image(const Slot& slot, Resource& resource) {
  const VkImageCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = slot.dim == Dim::Cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = slot.dim == Dim::Dim1D   ? VK_IMAGE_TYPE_1D
                   : slot.dim == Dim::Dim3D ? VK_IMAGE_TYPE_3D
                                            : VK_IMAGE_TYPE_2D,
      .format = format_of(slot),
      .extent = {slot.extent[0], slot.extent[1], slot.extent[2]},
      .mipLevels = slot.levels,
      .arrayLayers = slot.layers,
      .samples = samples_of(slot),
      .usage = usage_of(slot) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImageFormatProperties possible = {};
  if (vkGetPhysicalDeviceImageFormatProperties(device_.physical, info.format, info.imageType, info.tiling, info.usage,
                                               info.flags, &possible) != VK_SUCCESS ||
      (possible.sampleCounts & info.samples) == 0)
    throw CannotRun("a kind of image that the driver lacks");

  resource.image = owner_.make(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs = {};
  vkGetImageMemoryRequirements(device_.handle, resource.image, &needs);
  VkDeviceMemory memory = owner_.keep(device_.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), vkFreeMemory);
  check(vkBindImageMemory(device_.handle, resource.image, memory, 0), "binding memory");
  resource.view = owner_.make(vkCreateImageView, vkDestroyImageView,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                               .image = resource.image,
                               .viewType = view_type_of(slot),
                               .format = info.format,
                               .subresourceRange = whole(slot)});
}

VkSampler Resources::make_sampler(const Slot& slot) {
  const bool blends = texel_format(slot.format).reading != TexelFormat::Integer;
  const VkFilter filter = blends ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  return owner_.make(vkCreateSampler, vkDestroySampler,
                     {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                      .magFilter = filter,
                      .minFilter = filter,
                      .mipmapMode = blends ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                      .compareEnable = slot.is_depth,
                      .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                      .maxLod = VK_LOD_CLAMP_NONE});
}

VkDescriptorSet Resources::make_descriptor_set(VkDescriptorSetLayout layout) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Slot& slot : slots_)
    if (slot.is_descriptor()) sizes.push_back({descriptor_type_of(slot), slot.count});
  VkDescriptorPool pool = owner_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = count_of(sizes),
                                       .pPoolSizes = sizes.data()});
  const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device_.handle, &info, &set), "allocating descriptors");
  for (std::size_t i = 0; i < slots_.size(); ++i)
    if (slots_[i].is_descriptor()) write_descriptors(set, slots_[i], resources_[i]);
  return set;
}

// Vulkan reads only the list that suits the descriptor's type.
void Resources::write_descriptors(VkDescriptorSet set, const Slot& slot, const std::vector<Resource>& elements) const {
  const VkDeviceSize most = slot.is(SlotKind::UniformBuffer) ? device_.limits.maxUniformBufferRange : Arena::size;
  std::vector<VkDescriptorImageInfo> images;
  std::vector<VkDescriptorBufferInfo> buffers;
  std::vector<VkBufferView> texels;
  for (std::uint32_t i = 0; i < slot.count; ++i) {
    const Resource& resource = elements[i % elements.size()];
    images.push_back({resource.sampler, resource.view, VK_IMAGE_LAYOUT_GENERAL});
    buffers.push_back({arena_.buffer, resource.offset, std::min<VkDeviceSize>(resource.bytes.size(), most)});
    texels.push_back(resource.texels);
  }
  const std::vector<VkAccelerationStructureKHR> nulls(slot.count);
  const VkWriteDescriptorSetAccelerationStructureKHR scenes = {
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, slot.count, nulls.data()};
  const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .pNext = slot.is(SlotKind::AccelerationStructure) ? &scenes : nullptr,
                                      .dstSet = set,
                                      .dstBinding = slot.number,
                                      .descriptorCount = slot.count,
                                      .descriptorType = descriptor_type_of(slot),
                                      .pImageInfo = images.data(),
                                      .pBufferInfo = buffers.data(),
                                      .pTexelBufferView = texels.data()};
  vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
}

void Resources::record_uploads(VkCommandBuffer commands) const {
  for (std::size_t i = 0; i < slots_.size(); ++i)
    if (slots_[i].is_image())
      for (const Resource& resource : resources_[i]) record_upload(commands, arena_.buffer, slots_[i], resource);
  record_barrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

void Resources::record_downloads(VkCommandBuffer commands) const {
  record_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT);
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (!slots_[i].is_image() || !slots_[i].is_written()) continue;
    for (const Resource& resource : resources_[i]) {
      const std::vector<VkBufferImageCopy> copies = copies_of(slots_[i], resource.offset);
      vkCmdCopyImageToBuffer(commands, resource.image, VK_IMAGE_LAYOUT_GENERAL, arena_.buffer, count_of(copies),
                             copies.data());
    }
  }
  record_barrier(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

Contents Resources::written() const {
  Contents contents(slots_.size());
  for (std::size_t i = 0; i < slots_.size(); ++i)
    if (slots_[i].is_written())
      for (const Resource& resource : resources_[i])
        contents[i].emplace_back(resource.bytes.begin(), resource.bytes.end());
  return contents;
}

}  // namespace nacre::test
