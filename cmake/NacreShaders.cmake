# nacre_add_shaders(<target> SOURCES <file>...
#                   [OUTPUT_DIRECTORY <folder>]  # default: shaders/ in the current build folder
#                   [TARGET_ENV <name>]          # default: vulkan1.1
#                   [INCLUDE_DIRECTORIES <folder>...] [DEFINITIONS <name[=value]>...]
#                   [GLSLANG_OPTIONS <flag>...]
#                   [OPTIONS <flag>...])         # for nacre opt; default: -O
#
# Compiles and optimises shaders whenever <target> is built. GLSL goes through glslang first, and
# a.frag becomes a.frag.spv. SPIR-V and text IR are taken as they are, and a.spv or a.nacre becomes
# a.spv. A shader is made again when it, a file that it includes, a flag or Nacre changes.
cmake_policy(VERSION 3.20)

function(nacre_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;TARGET_ENV"
                        "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;GLSLANG_OPTIONS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Usage: nacre_add_shaders(<target> SOURCES <file>... [OPTIONS <flag>...] ...)")
  endif()
  if(NOT TARGET nacre::command)
    message(FATAL_ERROR "nacre_add_shaders needs the nacre command: set NACRE_BUILD_TOOL to ON before adding Nacre")
  endif()
  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY shaders)
  endif()
  if(NOT DEFINED arg_TARGET_ENV)
    set(arg_TARGET_ENV vulkan1.1)
  endif()
  if(NOT DEFINED arg_OPTIONS)
    set(arg_OPTIONS -O)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE glslang_flags)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND glslang_flags "-I${folder}")
  endforeach()

  # One target may have several sets of shaders.
  string(SHA1 digest "${arg_OUTPUT_DIRECTORY};${arg_SOURCES}")
  string(SUBSTRING "${digest}" 0 8 digest)
  set(shaders "${target}_shaders_${digest}")
  set(scratch "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${shaders}.dir")

  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    if(name MATCHES "^(.*)\\.(spv|nacre)$")
      set(name "${CMAKE_MATCH_1}")
    else()
      find_program(NACRE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR REQUIRED)
      set(compiled "${scratch}/${name}.spv")
      add_custom_command(OUTPUT "${compiled}" DEPENDS "${source}" DEPFILE "${compiled}.d" VERBATIM
                         COMMENT "Compiling ${name}"
                         COMMAND "${CMAKE_COMMAND}" -E make_directory "${scratch}"
                         COMMAND "${NACRE_GLSLANG}" --quiet --target-env ${arg_TARGET_ENV} ${glslang_flags}
                                 ${arg_GLSLANG_OPTIONS} --depfile "${compiled}.d" -o "${compiled}" "${source}")
      set(source "${compiled}")
    endif()
    set(output "${arg_OUTPUT_DIRECTORY}/${name}.spv")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "Two shaders would become ${output}: give them different OUTPUT_DIRECTORY in two calls")
    endif()
    add_custom_command(OUTPUT "${output}" DEPENDS "${source}" nacre::command VERBATIM COMMENT "Optimising ${name}"
                       COMMAND "${CMAKE_COMMAND}" -E make_directory "${arg_OUTPUT_DIRECTORY}"
                       COMMAND nacre::command opt ${arg_OPTIONS} "${source}" -o "${output}")
    list(APPEND outputs "${output}")
  endforeach()
  add_custom_target(${shaders} DEPENDS ${outputs})
  add_dependencies(${target} ${shaders})
endfunction()
