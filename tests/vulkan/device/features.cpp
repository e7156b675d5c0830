// Follows the table of capabilities in Vulkan's appendix "Vulkan Environment for SPIR-V".
#include "vulkan/device/features.hpp"

#include "vulkan/driver.hpp"

namespace nacre::test {

using enum Capability;

#define NACRE_FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

Features::Features(VkPhysicalDevice physical) : physical_(physical) {
  std::uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, offered.data());
  for (const VkExtensionProperties& extension : offered) offered_.insert(extension.extensionName);

  enable_vulkan_1_0();
  enable_later_versions();
  allow_by_properties();
  enable_extensions();
  enable_recent_extensions();
}

// Turns on all that the driver has of one structure. Without the extension, that is nothing.
template <class T>
T& Features::enable(VkStructureType type, const char* extension) {
  const auto structure = std::make_shared<T>(T{type});
  structures_.push_back(structure);
  if (extension != nullptr && !enable_extension(extension)) return *structure;
  if constexpr (std::is_same_v<T, VkPhysicalDeviceFeatures2>) {
    vkGetPhysicalDeviceFeatures2(physical_, structure.get());
  } else {
    VkPhysicalDeviceFeatures2 query = {NACRE_FEATURES(FEATURES_2), structure.get()};
    vkGetPhysicalDeviceFeatures2(physical_, &query);
  }
  structure->pNext = chain_;
  chain_ = structure.get();
  return *structure;
}

bool Features::enable_extension(const char* extension) {
  if (offered_.contains(extension)) extensions.push_back(extension);
  return offered_.contains(extension);
}

void Features::allow(VkBool32 feature, std::initializer_list<Capability> allowed) {
  if (feature != VK_FALSE) capabilities.insert(capabilities.end(), allowed);
}

void Features::enable_vulkan_1_0() {
  const VkPhysicalDeviceFeatures& has = enable<VkPhysicalDeviceFeatures2>(NACRE_FEATURES(FEATURES_2)).features;
  allow(VK_TRUE, {Matrix, Capability::Shader, InputAttachment, Sampled1D, Image1D, SampledBuffer, ImageBuffer,
                  ImageQuery, DerivativeControl, StorageImageExtendedFormats, DeviceGroup, ShaderNonUniform,
                  StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat});
  allow(has.geometryShader, {Geometry});
  allow(has.tessellationShader, {Tessellation});
  allow(has.shaderTessellationAndGeometryPointSize, {TessellationPointSize, GeometryPointSize});
  allow(has.shaderFloat64, {Float64});
  allow(has.shaderInt64, {Int64});
  allow(has.shaderInt16, {Int16});
  allow(has.shaderImageGatherExtended, {ImageGatherExtended});
  allow(has.shaderStorageImageMultisample, {StorageImageMultisample, ImageMSArray});
  allow(has.shaderUniformBufferArrayDynamicIndexing, {UniformBufferArrayDynamicIndexing});
  allow(has.shaderSampledImageArrayDynamicIndexing, {SampledImageArrayDynamicIndexing});
  allow(has.shaderStorageBufferArrayDynamicIndexing, {StorageBufferArrayDynamicIndexing});
  allow(has.shaderStorageImageArrayDynamicIndexing, {StorageImageArrayDynamicIndexing});
  allow(has.shaderClipDistance, {ClipDistance});
  allow(has.shaderCullDistance, {CullDistance});
  allow(has.imageCubeArray, {ImageCubeArray, SampledCubeArray});
  allow(has.sampleRateShading, {SampleRateShading, InterpolationFunction});
  allow(has.shaderResourceResidency, {SparseResidency});
  allow(has.shaderResourceMinLod, {MinLod});
  allow(has.multiViewport, {MultiViewport});
}

void Features::enable_later_versions() {
  const auto& v11 = enable<VkPhysicalDeviceVulkan11Features>(NACRE_FEATURES(VULKAN_1_1_FEATURES));
  allow(v11.storageBuffer16BitAccess, {StorageBuffer16BitAccess});
  allow(v11.uniformAndStorageBuffer16BitAccess, {UniformAndStorageBuffer16BitAccess});
  allow(v11.storagePushConstant16, {StoragePushConstant16});
  allow(v11.storageInputOutput16, {StorageInputOutput16});
  allow(v11.multiview, {MultiView});
  allow(v11.variablePointersStorageBuffer, {VariablePointersStorageBuffer});
  allow(v11.variablePointers, {VariablePointers});
  allow(v11.shaderDrawParameters, {DrawParameters});

  const auto& v12 = enable<VkPhysicalDeviceVulkan12Features>(NACRE_FEATURES(VULKAN_1_2_FEATURES));
  allow(v12.storageBuffer8BitAccess, {StorageBuffer8BitAccess});
  allow(v12.uniformAndStorageBuffer8BitAccess, {UniformAndStorageBuffer8BitAccess});
  allow(v12.storagePushConstant8, {StoragePushConstant8});
  allow(v12.shaderBufferInt64Atomics, {Int64Atomics});
  allow(v12.shaderFloat16, {Float16});
  allow(v12.shaderInt8, {Int8});
  allow(v12.runtimeDescriptorArray, {RuntimeDescriptorArray});
  allow(v12.shaderInputAttachmentArrayDynamicIndexing, {InputAttachmentArrayDynamicIndexing});
  allow(v12.shaderUniformTexelBufferArrayDynamicIndexing, {UniformTexelBufferArrayDynamicIndexing});
  allow(v12.shaderStorageTexelBufferArrayDynamicIndexing, {StorageTexelBufferArrayDynamicIndexing});
  allow(v12.shaderUniformBufferArrayNonUniformIndexing, {UniformBufferArrayNonUniformIndexing});
  allow(v12.shaderSampledImageArrayNonUniformIndexing, {SampledImageArrayNonUniformIndexing});
  allow(v12.shaderStorageBufferArrayNonUniformIndexing, {StorageBufferArrayNonUniformIndexing});
  allow(v12.shaderStorageImageArrayNonUniformIndexing, {StorageImageArrayNonUniformIndexing});
  allow(v12.shaderUniformTexelBufferArrayNonUniformIndexing, {UniformTexelBufferArrayNonUniformIndexing});
  allow(v12.shaderStorageTexelBufferArrayNonUniformIndexing, {StorageTexelBufferArrayNonUniformIndexing});
  allow(v12.bufferDeviceAddress, {PhysicalStorageBufferAddresses});
  allow(v12.vulkanMemoryModel, {VulkanMemoryModel});
  allow(v12.vulkanMemoryModelDeviceScope, {VulkanMemoryModelDeviceScope});
  allow(v12.shaderOutputViewportIndex, {ShaderViewportIndex});
  allow(v12.shaderOutputLayer, {ShaderLayer});
  allow(v12.shaderOutputViewportIndex & v12.shaderOutputLayer, {ShaderViewportIndexLayerEXT});

  const auto& v13 = enable<VkPhysicalDeviceVulkan13Features>(NACRE_FEATURES(VULKAN_1_3_FEATURES));
  allow(v13.shaderDemoteToHelperInvocation, {DemoteToHelperInvocation});
  allow(v13.shaderIntegerDotProduct,
        {DotProduct, DotProductInputAll, DotProductInput4x8Bit, DotProductInput4x8BitPacked});
}

void Features::allow_by_properties() {
  properties11.pNext = &properties12;
  VkPhysicalDeviceProperties2 query = {NACRE_FEATURES(PROPERTIES_2), &properties11};
  vkGetPhysicalDeviceProperties2(physical_, &query);

  const VkSubgroupFeatureFlags subgroup = properties11.subgroupSupportedOperations;
  allow(subgroup & VK_SUBGROUP_FEATURE_BASIC_BIT, {GroupNonUniform});
  allow(subgroup & VK_SUBGROUP_FEATURE_VOTE_BIT, {GroupNonUniformVote});
  allow(subgroup & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, {GroupNonUniformArithmetic});
  allow(subgroup & VK_SUBGROUP_FEATURE_BALLOT_BIT, {GroupNonUniformBallot});
  allow(subgroup & VK_SUBGROUP_FEATURE_SHUFFLE_BIT, {GroupNonUniformShuffle});
  allow(subgroup & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT, {GroupNonUniformShuffleRelative});
  allow(subgroup & VK_SUBGROUP_FEATURE_CLUSTERED_BIT, {GroupNonUniformClustered});
  allow(subgroup & VK_SUBGROUP_FEATURE_QUAD_BIT, {GroupNonUniformQuad});

  // A capability covers all widths, and 32 bits is the one that modules ask for.
  allow(properties12.shaderSignedZeroInfNanPreserveFloat32, {SignedZeroInfNanPreserve});
  allow(properties12.shaderDenormPreserveFloat32, {DenormPreserve});
  allow(properties12.shaderDenormFlushToZeroFloat32, {DenormFlushToZero});
  allow(properties12.shaderRoundingModeRTEFloat32, {RoundingModeRTE});
  allow(properties12.shaderRoundingModeRTZFloat32, {RoundingModeRTZ});
}

void Features::enable_extensions() {
  // With this, an access out of range has one result, where Vulkan 1.0's robustness allows several.
  const auto& robust = enable<VkPhysicalDeviceRobustness2FeaturesEXT>(NACRE_FEATURES(ROBUSTNESS_2_FEATURES_EXT),
                                                                      VK_EXT_ROBUSTNESS_2_EXTENSION_NAME);
  const auto& atomic = enable<VkPhysicalDeviceShaderAtomicFloatFeaturesEXT>(
      NACRE_FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT), VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  allow(atomic.shaderBufferFloat32AtomicAdd, {AtomicFloat32AddEXT});
  allow(atomic.shaderBufferFloat64AtomicAdd, {AtomicFloat64AddEXT});
  const auto& interlock = enable<VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT>(
      NACRE_FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT), VK_EXT_FRAGMENT_SHADER_INTERLOCK_EXTENSION_NAME);
  allow(interlock.fragmentShaderPixelInterlock, {FragmentShaderPixelInterlockEXT});
  allow(interlock.fragmentShaderSampleInterlock, {FragmentShaderSampleInterlockEXT});
  const auto& layout = enable<VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR>(
      NACRE_FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR),
      VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME);
  allow(layout.workgroupMemoryExplicitLayout, {WorkgroupMemoryExplicitLayoutKHR});

  if (robust.nullDescriptor != VK_FALSE && offered_.contains(VK_KHR_RAY_QUERY_EXTENSION_NAME)) {
    enable_extension(VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME);
    enable<VkPhysicalDeviceAccelerationStructureFeaturesKHR>(NACRE_FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR),
                                                             VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME);
    const auto& rays = enable<VkPhysicalDeviceRayQueryFeaturesKHR>(NACRE_FEATURES(RAY_QUERY_FEATURES_KHR),
                                                                   VK_KHR_RAY_QUERY_EXTENSION_NAME);
    allow(rays.rayQuery, {RayQueryKHR});
  }
  if (enable_extension(VK_EXT_POST_DEPTH_COVERAGE_EXTENSION_NAME)) allow(VK_TRUE, {SampleMaskPostDepthCoverage});
  if (enable_extension(VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME)) allow(VK_TRUE, {StencilExportEXT});
  if (enable_extension(VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME)) allow(VK_TRUE, {SubgroupBallotKHR});
  if (enable_extension(VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME)) allow(VK_TRUE, {SubgroupVoteKHR});
}

// Older headers have neither these extensions nor names for their capabilities.
void Features::enable_recent_extensions() {
#ifdef VK_KHR_shader_maximal_reconvergence
  enable<VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR>(
      NACRE_FEATURES(SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR), VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME);
#endif
#ifdef VK_KHR_shader_float_controls2
  constexpr auto float_controls_2 = static_cast<Capability>(6029);
  const auto& controls = enable<VkPhysicalDeviceShaderFloatControls2FeaturesKHR>(
      NACRE_FEATURES(SHADER_FLOAT_CONTROLS_2_FEATURES_KHR), VK_KHR_SHADER_FLOAT_CONTROLS_2_EXTENSION_NAME);
  allow(controls.shaderFloatControls2, {float_controls_2});
#endif
#ifdef VK_KHR_shader_untyped_pointers
  constexpr auto untyped_pointers = static_cast<Capability>(4473);
  const auto& untyped = enable<VkPhysicalDeviceShaderUntypedPointersFeaturesKHR>(
      NACRE_FEATURES(SHADER_UNTYPED_POINTERS_FEATURES_KHR), VK_KHR_SHADER_UNTYPED_POINTERS_EXTENSION_NAME);
  allow(untyped.shaderUntypedPointers, {untyped_pointers});
#endif
#ifdef VK_EXT_shader_replicated_composites
  constexpr auto replicated_composites = static_cast<Capability>(6024);
  const auto& replicated = enable<VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT>(
      NACRE_FEATURES(SHADER_REPLICATED_COMPOSITES_FEATURES_EXT), VK_EXT_SHADER_REPLICATED_COMPOSITES_EXTENSION_NAME);
  allow(replicated.shaderReplicatedComposites, {replicated_composites});
#endif
}

}  // namespace nacre::test
