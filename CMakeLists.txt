cmake_minimum_required(VERSION 3.22)
project(nacre VERSION 0.1.0 DESCRIPTION "A shader compiler middle end" LANGUAGES CXX)

option(NACRE_BUILD_TOOL "Build the nacre command (needs CLI11 and fmt)" ${PROJECT_IS_TOP_LEVEL})
option(NACRE_BUILD_SHARED "Build the shared library too (needs GCC or Clang)" ${PROJECT_IS_TOP_LEVEL})
option(NACRE_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(NACRE_BUILD_TESTS "Build the tests and the benchmark (needs GoogleTest)" OFF)
option(NACRE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  # -DCMAKE_BUILD_TYPE=Sanitize: assertions, AddressSanitizer and UBSan. Any finding ends the program.
  set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all")
  string(APPEND CMAKE_CXX_FLAGS_SANITIZE " -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  set(CMAKE_C_FLAGS_SANITIZE "${CMAKE_CXX_FLAGS_SANITIZE}")
  # Fuzz adds libFuzzer to that, and needs Clang. Threads has ThreadSanitizer instead.
  set(CMAKE_CXX_FLAGS_FUZZ "${CMAKE_CXX_FLAGS_SANITIZE}")
  set(CMAKE_CXX_FLAGS_THREADS "-O1 -g1 -fsanitize=thread")
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

# The flags that Nacre's own targets share.
function(nacre_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Folding must round as the shader would, so the compiler may not fuse a multiply and an add.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off
                                             $<$<BOOL:${NACRE_WERROR}>:-Werror>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # At -O3, g++ 12 finds an overlap in every "literal" + std::string.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Wno-restrict>)
  endif()
endfunction()

include(cmake/Grammar.cmake)

file(GLOB_RECURSE nacre_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(nacre STATIC ${nacre_sources})
add_library(nacre::nacre ALIAS nacre)
nacre_configure(nacre)
set(nacre_public_includes "${PROJECT_SOURCE_DIR}/include" "${NACRE_GENERATED}/include")
target_include_directories(nacre PUBLIC "$<BUILD_INTERFACE:${nacre_public_includes}>"
                                 PRIVATE src "${NACRE_GENERATED}/src")
set_source_files_properties(src/pipeline/c_api.cpp PROPERTIES COMPILE_DEFINITIONS NACRE_VERSION="${PROJECT_VERSION}")
if(NACRE_BUILD_SHARED AND NOT WIN32)
  include(cmake/SharedLibrary.cmake)
endif()

if(NACRE_BUILD_TOOL)
  add_subdirectory(tools)
endif()
include(cmake/NacreShaders.cmake)
if(NACRE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(NACRE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  if(NACRE_BUILD_TOOL)
    add_subdirectory(examples/tutorial)
  endif()
endif()
