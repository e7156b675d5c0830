// Records and submits one job.
#include "vulkan/device/runner.hpp"

#include <algorithm>
#include <list>

#include "vulkan/device/pipeline.hpp"
#include "vulkan/device/resources.hpp"
#include "vulkan/driver.hpp"

namespace nacre::test {
namespace {

constexpr std::size_t programs_kept = 4;

class VulkanRunner final : public Runner {
 public:
  explicit VulkanRunner(DriverInfo& info) : device_(info), arena_(device_) {}

  Outcome run(const Job& job) override {
    const CompiledProgram& compiled = compile(job.program);
    Resources resources(device_, arena_, job);
    const Contents before = resources.written();

    Owner owner(device_);
    VkCommandBuffer commands = begin_commands(owner);
    resources.record_uploads(commands);
    record_bindings(commands, compiled, resources);
    if (compiled.render_pass == VK_NULL_HANDLE) {
      vkCmdDispatch(commands, job.size[0], job.size[1], job.size[2]);
    } else {
      begin_render_pass(commands, compiled, resources, owner);
      vkCmdDraw(commands, job.size[0], job.size[1], 0, job.size[2]);
      vkCmdEndRenderPass(commands);
    }
    resources.record_downloads(commands);
    submit(commands);

    Outcome outcome = {.contents = resources.written()};
    for (std::size_t i = 0; i < before.size(); ++i)
      outcome.slot_changed.push_back(before[i] != outcome.contents[i] ? 1 : 0);
    return outcome;
  }

 private:
  const CompiledProgram& compile(const Program& program) {
    const auto found = std::ranges::find(programs_, program, &CompiledProgram::program);
    if (found != programs_.end()) return *found;
    if (programs_.size() == programs_kept) programs_.pop_front();
    return programs_.emplace_back(device_, program);
  }

  VkCommandBuffer begin_commands(Owner& owner) const {
    VkCommandPool pool =
        owner.make(vkCreateCommandPool, vkDestroyCommandPool,
                   {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device_.queue_family});
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device_.handle, &info, &commands), "recording");
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "recording");
    return commands;
  }

  void record_bindings(VkCommandBuffer commands, const CompiledProgram& compiled, Resources& resources) const {
    const VkPipelineBindPoint point =
        compiled.render_pass == VK_NULL_HANDLE ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    vkCmdBindPipeline(commands, point, compiled.pipeline);
    VkDescriptorSet set = resources.make_descriptor_set(compiled.set_layout);
    vkCmdBindDescriptorSets(commands, point, compiled.layout, 0, 1, &set, 0, nullptr);

    std::uint32_t attributes = 0;
    for (std::size_t i = 0; i < compiled.program.slots.size(); ++i) {
      const Slot& slot = compiled.program.slots[i];
      const Resource& first = resources.of(i).at(0);
      if (slot.is(SlotKind::VertexAttribute))
        vkCmdBindVertexBuffers(commands, attributes++, 1, &arena_.buffer, &first.offset);
      if (!slot.is(SlotKind::PushConstants)) continue;
      if (first.bytes.size() > device_.limits.maxPushConstantsSize)
        throw CannotRun("more push constants than the driver has");
      vkCmdPushConstants(commands, compiled.layout, VK_SHADER_STAGE_ALL, 0, count_of(first.bytes), first.bytes.data());
    }
  }

  static void begin_render_pass(VkCommandBuffer commands, const CompiledProgram& compiled, const Resources& resources,
                                Owner& owner) {
    std::vector<VkImageView> views;
    for (std::size_t i = 0; i < compiled.program.slots.size(); ++i)
      if (is_attachment(compiled.program.slots[i])) views.push_back(resources.of(i)[0].view);
    VkFramebuffer frame = owner.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                     {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                      .renderPass = compiled.render_pass,
                                      .attachmentCount = count_of(views),
                                      .pAttachments = views.data(),
                                      .width = frame_size,
                                      .height = frame_size,
                                      .layers = 1});
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = compiled.render_pass,
                                         .framebuffer = frame,
                                         .renderArea = {{0, 0}, {frame_size, frame_size}}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  }

  void submit(VkCommandBuffer commands) const {
    check(vkEndCommandBuffer(commands), "recording");
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(device_.queue, 1, &info, VK_NULL_HANDLE), "submitting");
    check(vkQueueWaitIdle(device_.queue), "running");
  }

  Device device_;
  Arena arena_;
  std::list<CompiledProgram> programs_;
};

}  // namespace

std::unique_ptr<Runner> open_driver(DriverInfo& info) { return std::make_unique<VulkanRunner>(info); }

}  // namespace nacre::test
