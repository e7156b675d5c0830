// A Vulkan device with all its features on, and the little that every user of it needs.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>

#include "vulkan/job.hpp"

namespace nacre::test {

/// Throws CannotRun unless `result` is success.
void check(VkResult result, const char* doing);

template <class List>
std::uint32_t count_of(const List& list) {
  return static_cast<std::uint32_t>(list.size());
}

/// It lasts as long as its process, so nothing here is ever destroyed.
struct Device {
  explicit Device(DriverInfo& info);

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) const;

  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkPhysicalDeviceLimits limits = {};
  VkDevice handle = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
  VkQueue queue = VK_NULL_HANDLE;
};

/// Makes Vulkan objects, and destroys them in reverse order when it goes.
class Owner {
 public:
  explicit Owner(const Device& device) : device_(device.handle) {}
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner() {
    for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  }

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Handle keep(Handle object, Destroy<Handle> destroy) {
    cleanups_.emplace_back([device = device_, object, destroy] { destroy(device, object, nullptr); });
    return object;
  }
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), Destroy<Handle> destroy,
              const Info& info) {
    Handle object = VK_NULL_HANDLE;
    check(create(device_, &info, nullptr, &object), "making an object");
    return keep(object, destroy);
  }

 private:
  VkDevice device_;
  std::vector<std::function<void()>> cleanups_;
};

VkFormat format_of(const Slot& slot);
VkDescriptorType descriptor_type_of(const Slot& slot);
inline VkSampleCountFlagBits samples_of(const Slot& slot) {
  return static_cast<VkSampleCountFlagBits>(slot.multisampled != 0 ? samples_per_texel : 1);
}
inline bool is_attachment(const Slot& slot) { return slot.is_target() || slot.is(SlotKind::InputAttachment); }

}  // namespace nacre::test
