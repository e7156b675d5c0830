find_package(GTest REQUIRED)
find_path(SPIRV_TOOLS_INCLUDE_DIR spirv-tools/libspirv.hpp REQUIRED)
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR REQUIRED)
find_program(SPIRV_VAL spirv-val REQUIRED)
execute_process(COMMAND "${SPIRV_VAL}" --version OUTPUT_VARIABLE spirv_tools_version ERROR_VARIABLE spirv_tools_version)
string(REGEX MATCH "(20[0-9][0-9])\\." spirv_tools_version "${spirv_tools_version}")
set(spirv_tools_year "${CMAKE_MATCH_1}")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(nacre_test_support STATIC ${support_sources})
nacre_configure(nacre_test_support)
target_include_directories(nacre_test_support PUBLIC .)
target_include_directories(nacre_test_support SYSTEM PUBLIC "${SPIRV_TOOLS_INCLUDE_DIR}")
target_link_libraries(nacre_test_support PUBLIC nacre "${SPIRV_TOOLS_LIBRARY}")
set_property(SOURCE support/paths.cpp APPEND PROPERTY COMPILE_DEFINITIONS NACRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
             NACRE_BINARY_DIR="${PROJECT_BINARY_DIR}" NACRE_GLSLANG="${GLSLANG}")
if(spirv_tools_year GREATER_EQUAL 2026)
  target_compile_definitions(nacre_test_support PUBLIC NACRE_CURRENT_SPIRV_TOOLS)
endif()

include(GoogleTest)

# One test program, nacre_<folder>_tests, from the sources of one folder.
function(nacre_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  set(target nacre_${folder}_tests)
  add_executable(${target} ${sources})
  nacre_configure(${target})
  target_link_libraries(${target} PRIVATE nacre_test_support GTest::gtest_main ${ARGN})
  # Assertions are slow to optimise, and the time goes in the library.
  target_compile_options(${target} PRIVATE -O0)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${folder})
endfunction()

nacre_add_tests(unit GTest::gmock)
nacre_add_tests(cli GTest::gmock)
add_dependencies(nacre_cli_tests nacre_command)
nacre_add_tests(threads)
add_dependencies(nacre_threads_tests nacre_command)
# A program that links a sanitized library needs the same flags, which no package would ask for.
if(NACRE_BUILD_SHARED AND NACRE_INSTALL AND NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  nacre_add_tests(package GTest::gmock)
  add_dependencies(nacre_package_tests nacre_shared nacre_manual)
endif()
nacre_add_tests(corpus)
nacre_add_tests(eval GTest::gmock)
target_include_directories(nacre_eval_tests PRIVATE ../src)

nacre_add_tests(passes)
# CTest lists a program's tests again only when the program is newer, so a new case must relink it.
file(GLOB_RECURSE pass_cases CONFIGURE_DEPENDS passes/*.nacre)
file(CONFIGURE OUTPUT pass_cases.txt CONTENT "${pass_cases}")
set_property(TARGET nacre_passes_tests PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/pass_cases.txt")

add_subdirectory(rules/checker)
nacre_add_tests(rules nacre_rule_checker)

add_subdirectory(generator)
nacre_add_tests(generated nacre_test_generator)
add_subdirectory(../examples/c_backend c_backend)
add_dependencies(nacre_generated_tests nacre_c_backend)
set_property(SOURCE generated/c_backend_test.cpp PROPERTY COMPILE_DEFINITIONS NACRE_COMPILER="${CMAKE_CXX_COMPILER}")

add_subdirectory(vulkan)
nacre_add_tests(driver nacre_test_vulkan)

add_subdirectory(fuzz/harness)
nacre_add_tests(fuzz nacre_fuzz_harness)

include(adoption/adoption.cmake)
nacre_add_tests(lower nacre_test_vulkan)
