#include "vulkan/device/device.hpp"

#include "vulkan/device/features.hpp"
#include "vulkan/device/runner.hpp"
#include "vulkan/driver.hpp"

namespace nacre::test {
namespace {

// Debian 12's lavapipe, from Mesa 22.3, gives wrong signs of zero and wrong infinities.
constexpr std::uint32_t oldest_lavapipe = 25;

VkPhysicalDevice first_physical_device() {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  std::uint32_t count = 1;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS ||
      vkEnumeratePhysicalDevices(instance, &count, &physical) < VK_SUCCESS || count == 0)
    throw CannotRun("there is no Vulkan driver");
  return physical;
}

std::uint32_t find_queue_family(VkPhysicalDevice physical) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  constexpr VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (std::uint32_t family = 0; family < count; ++family)
    if ((families[family].queueFlags & wanted) == wanted) return family;
  throw CannotRun("the Vulkan driver has no queue for both graphics and compute");
}

}  // namespace

void check(VkResult result, const char* doing) {
  if (result == VK_ERROR_DEVICE_LOST) throw CannotRun(std::string(device_lost));
  if (result != VK_SUCCESS) throw CannotRun("the driver gave error " + std::to_string(result) + " while " + doing);
}

Device::Device(DriverInfo& info) : physical(first_physical_device()), queue_family(find_queue_family(physical)) {
  VkPhysicalDeviceProperties basics = {};
  vkGetPhysicalDeviceProperties(physical, &basics);
  limits = basics.limits;
  info.name = basics.deviceName;
  if (basics.apiVersion < VK_API_VERSION_1_3) throw CannotRun(info.name + " has no Vulkan 1.3");

  Features features(physical);
  info.name += std::string(", ") + features.properties12.driverInfo;
  info.subgroup_size = features.properties11.subgroupSize;
  info.is_lavapipe = features.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  info.capabilities = features.capabilities;
  if (info.is_lavapipe && VK_API_VERSION_MAJOR(basics.driverVersion) < oldest_lavapipe)
    throw CannotRun(info.name + " is too old to be exact for signed zeros and infinities");

  const float priority = 1;
  const VkDeviceQueueCreateInfo queues = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = queue_family,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = features.chain(),
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queues,
                                     .enabledExtensionCount = count_of(features.extensions),
                                     .ppEnabledExtensionNames = features.extensions.data()};
  check(vkCreateDevice(physical, &device, nullptr, &handle), "opening the device");
  vkGetDeviceQueue(handle, queue_family, 0, &queue);
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) const {
  VkPhysicalDeviceMemoryProperties properties = {};
  vkGetPhysicalDeviceMemoryProperties(physical, &properties);
  for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1U) == 0 || (properties.memoryTypes[type].propertyFlags & wanted) != wanted)
      continue;
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    check(vkAllocateMemory(handle, &info, nullptr, &memory), "allocating memory");
    return memory;
  }
  throw CannotRun("the driver has no memory of the kind needed");
}

VkFormat format_of(const Slot& slot) {
  if (slot.is_depth != 0) return VK_FORMAT_D32_SFLOAT;
  switch (slot.format) {
#define NACRE_FORMAT(name, vulkan_name, components, size, reading) \
  case ImageFormat::name:                                          \
    return VK_FORMAT_##vulkan_name;
#include "vulkan/texel_formats.inc"
#undef NACRE_FORMAT
    default: return VK_FORMAT_UNDEFINED;
  }
}

VkDescriptorType descriptor_type_of(const Slot& slot) {
  switch (slot.kind) {
    case SlotKind::UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case SlotKind::UniformTexelBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case SlotKind::StorageTexelBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    case SlotKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SlotKind::SampledImage: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case SlotKind::CombinedImageSampler: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case SlotKind::StorageImage: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case SlotKind::InputAttachment: return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    case SlotKind::AccelerationStructure: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

}  // namespace nacre::test
