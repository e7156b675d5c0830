// Preloaded into a Vulkan program that knows nothing of Nacre. In the working folder, it saves the
// Nth shader as seen/N.spv, uses use/N.spv in its place if there is one, and keeps the picture.
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): Vulkan's own names
VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo* pCreateInfo,
                              const VkAllocationCallbacks* pAllocator, VkShaderModule* pShaderModule) {
  static int count = 0;
  const std::string name = std::to_string(count++) + ".spv";
  VkShaderModuleCreateInfo info = *pCreateInfo;
  std::ofstream("seen/" + name, std::ios::binary)
      .write(reinterpret_cast<const char*>(info.pCode), static_cast<std::streamsize>(info.codeSize));

  std::vector<std::uint32_t> words;
  if (std::ifstream file{"use/" + name, std::ios::binary}) {
    info.codeSize = std::filesystem::file_size("use/" + name);
    words.resize(info.codeSize / 4);
    file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * 4));
    info.pCode = words.data();
  }
  return reinterpret_cast<PFN_vkCreateShaderModule>(dlsym(RTLD_NEXT, __func__))(device, &info, pAllocator,
                                                                                pShaderModule);
}

// The program is about to close its window, which would drop a frame that is still on its way.
// Xvfb keeps its screen in a file, and the last pixel there is black until a whole frame has come.
VkResult vkDeviceWaitIdle(VkDevice device) {
  const VkResult result = reinterpret_cast<PFN_vkDeviceWaitIdle>(dlsym(RTLD_NEXT, __func__))(device);
  for (int tries = 0; tries < 6000; ++tries) {
    if (std::ifstream("Xvfb_screen0", std::ios::binary).seekg(-2, std::ios::end).get() > 0) {
      std::filesystem::copy_file("Xvfb_screen0", "picture.xwd", std::filesystem::copy_options::overwrite_existing);
      break;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return result;
}
// NOLINTEND(readability-identifier-naming)
