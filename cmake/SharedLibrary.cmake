# libnacre.so, from the static library's objects. It exports what include/nacre declares and nothing else.
set_target_properties(nacre PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                       VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(nacre PRIVATE -fno-semantic-interposition)

# The library sees each public header through a wrapper that makes its declarations visible, so no
# header needs an export macro and none can forget one.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" include/*)
foreach(header IN LISTS public_headers ITEMS nacre/enums.hpp)
  file(CONFIGURE OUTPUT "${NACRE_GENERATED}/exported/${header}"
       CONTENT "#pragma GCC visibility push(default)\n#include_next <${header}>\n#pragma GCC visibility pop\n")
endforeach()
target_include_directories(nacre BEFORE PRIVATE "${NACRE_GENERATED}/exported")

add_library(nacre_shared SHARED $<TARGET_OBJECTS:nacre>)
add_library(nacre::shared ALIAS nacre_shared)
add_dependencies(nacre_shared nacre)
target_compile_features(nacre_shared INTERFACE cxx_std_20)
target_include_directories(nacre_shared INTERFACE "$<BUILD_INTERFACE:${nacre_public_includes}>")
# Before 1.0 each minor version may change the ABI.
set_target_properties(nacre_shared PROPERTIES OUTPUT_NAME nacre EXPORT_NAME shared LINKER_LANGUAGE CXX
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(NOT APPLE)
  target_link_options(nacre_shared PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/symbols.map"
                                           LINKER:-Bsymbolic-functions)
endif()
