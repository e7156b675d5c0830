find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# The command is a library, so that users can build it with passes of their own.
file(GLOB tool_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER tool_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(nacre_tool STATIC ${tool_sources})
add_library(nacre::tool ALIAS nacre_tool)
nacre_configure(nacre_tool)
target_link_libraries(nacre_tool PUBLIC nacre PRIVATE CLI11::CLI11 fmt::fmt-header-only)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS NACRE_VERSION="${PROJECT_VERSION}")

add_executable(nacre_command main.cpp)
nacre_configure(nacre_command)
set_target_properties(nacre_command PROPERTIES OUTPUT_NAME nacre)
target_link_libraries(nacre_command PRIVATE nacre_tool)
