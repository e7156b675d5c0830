#pragma once

#include <memory>
#include <set>

#include "vulkan/device/device.hpp"

namespace nacre::test {

/// The features and extensions to turn on, and the SPIR-V capabilities that they allow.
class Features {
 public:
  explicit Features(VkPhysicalDevice physical);

  /// For VkDeviceCreateInfo::pNext.
  const void* chain() const { return chain_; }

  VkPhysicalDeviceVulkan11Properties properties11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties properties12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  std::vector<const char*> extensions;
  std::vector<Capability> capabilities;

 private:
  template <class T>
  T& enable(VkStructureType type, const char* extension = nullptr);
  bool enable_extension(const char* extension);
  void allow(VkBool32 feature, std::initializer_list<Capability> allowed);

  void enable_vulkan_1_0();
  void enable_later_versions();
  void allow_by_properties();
  void enable_extensions();
  void enable_recent_extensions();

  VkPhysicalDevice physical_;
  std::set<std::string> offered_;
  std::vector<std::shared_ptr<void>> structures_;
  void* chain_ = nullptr;
};

}  // namespace nacre::test
