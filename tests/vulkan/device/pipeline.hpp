#pragma once

#include "vulkan/device/device.hpp"

namespace nacre::test {

/// A program, compiled.
class CompiledProgram {
 public:
  CompiledProgram(const Device& device, Program source);

  const Program program;
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  /// Null for compute. Its attachments are the program's targets and input attachments, in order.
  VkRenderPass render_pass = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;

 private:
  using Stages = std::vector<VkPipelineShaderStageCreateInfo>;

  void make_layout();
  void make_render_pass();
  void make_compute_pipeline(const Stages& stages);
  void make_graphics_pipeline(const Stages& stages);

  const Device& device_;
  Owner owner_;
};

}  // namespace nacre::test
