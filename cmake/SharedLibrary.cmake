# libnacre.so. It exports what include/nacre declares and nothing else.
add_library(nacre_shared SHARED)
add_library(nacre::shared ALIAS nacre_shared)
add_dependencies(nacre_shared nacre)
nacre_configure(nacre_shared)
foreach(library nacre nacre_shared)
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                              VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${library} PRIVATE -fno-semantic-interposition)
endforeach()

# The library sees each public header through a wrapper that makes its declarations visible, so no
# header needs an export macro and none can forget one.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" include/*)
foreach(header IN LISTS public_headers ITEMS nacre/enums.hpp)
  file(CONFIGURE OUTPUT "${NACRE_GENERATED}/exported/${header}"
       CONTENT "#pragma GCC visibility push(default)\n#include_next <${header}>\n#pragma GCC visibility pop\n")
endforeach()
target_include_directories(nacre BEFORE PRIVATE "${NACRE_GENERATED}/exported")

# Programs ship this file, so it must be small. In a release it takes the static library's objects for
# the reader, the optimiser and the writer, and compiles the rest again for size.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  set(fast_folders "src/(support|ir|spirv|opt)/")
  file(GLOB_RECURSE small_sources RELATIVE "${PROJECT_SOURCE_DIR}" src/*.cpp)
  list(FILTER small_sources EXCLUDE REGEX "^${fast_folders}")
  target_sources(nacre_shared PRIVATE ${small_sources}
                 "$<FILTER:$<TARGET_OBJECTS:nacre>,INCLUDE,nacre[.]dir/[./]*${fast_folders}>")
  target_compile_options(nacre_shared PRIVATE -Os -w) # the first compilation gives the warnings
else()
  target_sources(nacre_shared PRIVATE $<TARGET_OBJECTS:nacre>)
endif()
target_include_directories(nacre_shared PRIVATE $<TARGET_PROPERTY:nacre,INCLUDE_DIRECTORIES>
                                        INTERFACE "$<BUILD_INTERFACE:${nacre_public_includes}>")
# Before 1.0 each minor version may change the ABI.
set_target_properties(nacre_shared PROPERTIES OUTPUT_NAME nacre EXPORT_NAME shared LINKER_LANGUAGE CXX
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(NOT APPLE)
  target_link_options(nacre_shared PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/symbols.map"
                                           LINKER:-Bsymbolic-functions LINKER:--gc-sections)
endif()
