#include "vulkan/device/pipeline.hpp"

#include <cstddef>

#include "vulkan/driver.hpp"
#include "vulkan/texel_format.hpp"

namespace nacre::test {
namespace {

VkShaderStageFlagBits stage_of(ExecutionModel model) {
  switch (model) {
    case ExecutionModel::Vertex: return VK_SHADER_STAGE_VERTEX_BIT;
    case ExecutionModel::TessellationControl: return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    case ExecutionModel::TessellationEvaluation: return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
    case ExecutionModel::Geometry: return VK_SHADER_STAGE_GEOMETRY_BIT;
    case ExecutionModel::Fragment: return VK_SHADER_STAGE_FRAGMENT_BIT;
    default: return VK_SHADER_STAGE_COMPUTE_BIT;
  }
}

template <class T>
void place(std::vector<T>& list, std::uint32_t index, const T& item, const T& filler) {
  if (list.size() <= index) list.resize(index + 1, filler);
  list[index] = item;
}

}  // namespace

CompiledProgram::CompiledProgram(const Device& device, Program source)
    : program(std::move(source)), device_(device), owner_(device) {
  make_layout();

  std::vector<VkSpecializationMapEntry> entries;
  for (const SpecValue& value : program.spec_values) {
    const std::size_t offset = entries.size() * sizeof value + offsetof(SpecValue, bits);
    entries.push_back({value.id, static_cast<std::uint32_t>(offset), value.size});
  }
  const VkSpecializationInfo specialization = {count_of(entries), entries.data(), entries.size() * sizeof(SpecValue),
                                               program.spec_values.data()};
  Stages stages;
  for (const StageCode& code : program.stages) {
    const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = code.words.size() * sizeof code.words[0],
                                             .pCode = code.words.data()};
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage_of(code.model),
                      .module = owner_.make(vkCreateShaderModule, vkDestroyShaderModule, module),
                      .pName = code.entry.c_str(),
                      .pSpecializationInfo = &specialization});
  }
  if (stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT) {
    make_compute_pipeline(stages);
  } else {
    make_render_pass();
    make_graphics_pipeline(stages);
  }
  owner_.keep(pipeline, vkDestroyPipeline);
}

void CompiledProgram::make_layout() {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const Slot& slot : program.slots) {
    if (!slot.is_descriptor()) continue;
    const VkShaderStageFlags stages =
        slot.is(SlotKind::InputAttachment) ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_ALL;
    bindings.push_back({slot.number, descriptor_type_of(slot), slot.count, stages, nullptr});
  }
  set_layout = owner_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .bindingCount = count_of(bindings),
                            .pBindings = bindings.data()});
  const VkPushConstantRange constants = {VK_SHADER_STAGE_ALL, 0, device_.limits.maxPushConstantsSize};
  layout = owner_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                       {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                        .setLayoutCount = 1,
                        .pSetLayouts = &set_layout,
                        .pushConstantRangeCount = 1,
                        .pPushConstantRanges = &constants});
}

void CompiledProgram::make_render_pass() {
  constexpr VkAttachmentReference unused = {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
  std::vector<VkAttachmentDescription> attachments;
  std::vector<VkAttachmentReference> inputs;
  std::vector<VkAttachmentReference> colors;
  VkAttachmentReference depth = unused;
  for (const Slot& slot : program.slots) {
    if (!is_attachment(slot)) continue;
    const VkAttachmentReference reference = {count_of(attachments), VK_IMAGE_LAYOUT_GENERAL};
    attachments.push_back({.format = format_of(slot),
                           .samples = samples_of(slot),
                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    if (slot.is(SlotKind::DepthTarget)) depth = reference;
    if (slot.is(SlotKind::ColorTarget)) place(colors, slot.number, reference, unused);
    if (slot.is(SlotKind::InputAttachment))
      for (std::uint32_t i = 0; i < slot.count; ++i) place(inputs, slot.attachment + i, reference, unused);
  }
  if (colors.size() > device_.limits.maxColorAttachments) throw CannotRun("more colour outputs than the driver has");
  const VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                        .inputAttachmentCount = count_of(inputs),
                                        .pInputAttachments = inputs.data(),
                                        .colorAttachmentCount = count_of(colors),
                                        .pColorAttachments = colors.data(),
                                        .pDepthStencilAttachment = &depth};
  render_pass = owner_.make(vkCreateRenderPass, vkDestroyRenderPass,
                            {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                             .attachmentCount = count_of(attachments),
                             .pAttachments = attachments.data(),
                             .subpassCount = 1,
                             .pSubpasses = &subpass});
}

void CompiledProgram::make_compute_pipeline(const Stages& stages) {
  const VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = layout};
  check(vkCreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "compiling");
}

void CompiledProgram::make_graphics_pipeline(const Stages& stages) {
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkPipelineColorBlendAttachmentState> blends;
  for (const Slot& slot : program.slots) {
    if (slot.is(SlotKind::ColorTarget)) place(blends, slot.number, {.colorWriteMask = slot.write_mask}, {});
    if (!slot.is(SlotKind::VertexAttribute)) continue;
    if (slot.number >= device_.limits.maxVertexInputAttributes) throw CannotRun("more attributes than the driver has");
    attributes.push_back({slot.number, count_of(bindings), format_of(slot), 0});
    bindings.push_back({count_of(bindings), texel_format(slot.format).size(), VK_VERTEX_INPUT_RATE_VERTEX});
  }
  const bool shades = stages.back().stage == VK_SHADER_STAGE_FRAGMENT_BIT;
  const VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = count_of(bindings),
      .pVertexBindingDescriptions = bindings.data(),
      .vertexAttributeDescriptionCount = count_of(attributes),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = shades                    ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
                  : program.patch_size != 0 ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                            : VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  const VkPipelineTessellationStateCreateInfo patches = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = program.patch_size};
  const VkViewport viewport = {0, 0, frame_size, frame_size, 0, 1};
  const VkRect2D scissor = {{0, 0}, {frame_size, frame_size}};
  const VkPipelineViewportStateCreateInfo view = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1,
                                                  .pViewports = &viewport,
                                                  .scissorCount = 1,
                                                  .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = shades ? VK_FALSE : VK_TRUE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE,
      .depthCompareOp = VK_COMPARE_OP_ALWAYS};
  const VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                     .attachmentCount = count_of(blends),
                                                     .pAttachments = blends.data()};
  const VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .stageCount = count_of(stages),
                                             .pStages = stages.data(),
                                             .pVertexInputState = &input,
                                             .pInputAssemblyState = &assembly,
                                             .pTessellationState = &patches,
                                             .pViewportState = &view,
                                             .pRasterizationState = &raster,
                                             .pMultisampleState = &samples,
                                             .pDepthStencilState = &depth,
                                             .pColorBlendState = &blend,
                                             .layout = layout,
                                             .renderPass = render_pass};
  check(vkCreateGraphicsPipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "compiling");
}

}  // namespace nacre::test
