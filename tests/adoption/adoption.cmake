# What a new user meets: folders, reports, spirv-opt's flags, and other programs that take Nacre's output.
find_package(nlohmann_json REQUIRED)
find_package(Vulkan QUIET)
nacre_add_tests(adoption GTest::gmock nacre_tool nlohmann_json::nlohmann_json)
add_dependencies(nacre_adoption_tests nacre_command)

set(shim "")
if(Vulkan_FOUND)
  add_library(nacre_client_shim MODULE adoption/client/shim.cpp)
  nacre_configure(nacre_client_shim)
  target_link_libraries(nacre_client_shim PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
  # It is loaded into a program that has no sanitizer.
  target_compile_options(nacre_client_shim PRIVATE -fno-sanitize=all -fvisibility=default)
  target_link_options(nacre_client_shim PRIVATE -fno-sanitize=all)
  add_dependencies(nacre_adoption_tests nacre_client_shim)
  set(shim "$<TARGET_FILE:nacre_client_shim>")
endif()
set_source_files_properties(adoption/client_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "NACRE_CLIENT_SHIM=\"${shim}\";NACRE_LAVAPIPE_ICD=\"${NACRE_LAVAPIPE_ICD}\"")
