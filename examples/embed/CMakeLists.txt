# A project that uses Nacre: as a library, and to optimise its shaders while it builds.
cmake_minimum_required(VERSION 3.22)
project(embed_nacre C CXX)

set(NACRE_GIT "" CACHE STRING "A git repository to fetch Nacre from, in place of an installed one")
if(NACRE_GIT)
  include(FetchContent)
  set(NACRE_BUILD_TOOL ON) # for nacre_add_shaders
  FetchContent_Declare(nacre GIT_REPOSITORY "${NACRE_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(nacre)
else()
  find_package(nacre 0.1 REQUIRED)
endif()

add_executable(optimize_cpp optimize.cpp)
target_link_libraries(optimize_cpp PRIVATE nacre::nacre)

add_executable(optimize_c optimize.c)
target_link_libraries(optimize_c PRIVATE nacre::nacre)

nacre_add_shaders(optimize_cpp SOURCES ../shaders/lighting.frag ../shaders/skinning.vert)
