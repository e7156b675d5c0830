# nacre_test_vulkan: runs modules on a Vulkan driver. Without Vulkan it still builds, and its users skip.
find_package(Vulkan 1.3 QUIET)
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /share/vulkan/icd.d OUTPUT_VARIABLE icd_folders)
find_file(NACRE_LAVAPIPE_ICD NAMES "lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json" lvp_icd.json
          HINTS ${icd_folders} PATH_SUFFIXES share/vulkan/icd.d
          DOC "The manifest of the Vulkan driver that the tests use unless VK_DRIVER_FILES is set")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(nacre_test_vulkan STATIC ${sources})
nacre_configure(nacre_test_vulkan)
target_link_libraries(nacre_test_vulkan PUBLIC nacre_test_support)
target_include_directories(nacre_test_vulkan PRIVATE "${PROJECT_SOURCE_DIR}/src")
# Vulkan's structures are meant to be left zero wherever a field is not named.
target_compile_options(nacre_test_vulkan PRIVATE -Wno-missing-field-initializers)
set_source_files_properties(driver.cpp PROPERTIES COMPILE_DEFINITIONS NACRE_LAVAPIPE_ICD="${NACRE_LAVAPIPE_ICD}")

if(Vulkan_FOUND)
  target_sources(nacre_test_vulkan PRIVATE device/device.cpp device/features.cpp device/pipeline.cpp
                                           device/resources.cpp device/runner.cpp)
  target_link_libraries(nacre_test_vulkan PRIVATE Vulkan::Vulkan)
else()
  target_sources(nacre_test_vulkan PRIVATE device/absent.cpp)
endif()
