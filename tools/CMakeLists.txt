find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The page of `nacre explain`, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS explain_page.html)
file(READ explain_page.html page)
file(CONFIGURE OUTPUT explain_page.inc CONTENT "R\"html(@page@)html\"\n" @ONLY)

# The command is a library, so that users can build it with passes of their own.
file(GLOB tool_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER tool_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(nacre_tool STATIC ${tool_sources})
add_library(nacre::tool ALIAS nacre_tool)
nacre_configure(nacre_tool)
target_link_libraries(nacre_tool PUBLIC nacre
                      PRIVATE "$<BUILD_INTERFACE:CLI11::CLI11;fmt::fmt-header-only;nlohmann_json::nlohmann_json>")
target_link_options(nacre_tool PUBLIC -pthread)
set_source_files_properties(explain.cpp PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS NACRE_VERSION="${PROJECT_VERSION}")

add_executable(nacre_command main.cpp)
add_executable(nacre::command ALIAS nacre_command)
nacre_configure(nacre_command)
set_target_properties(nacre_command PROPERTIES OUTPUT_NAME nacre)
target_link_libraries(nacre_command PRIVATE nacre_tool)

# Loading shared libraries takes longer than optimising a small shader does.
option(NACRE_STATIC_COMMAND "Link the nacre command statically where that is possible, so that it starts sooner" ON)
include(CheckLinkerFlag)
check_linker_flag(CXX "-static;LINKER:--gc-sections" NACRE_CAN_LINK_STATICALLY)
if(NACRE_STATIC_COMMAND AND NACRE_CAN_LINK_STATICALLY)
  target_link_options(nacre_command PRIVATE "$<$<NOT:$<CONFIG:Sanitize,Threads>>:-static;LINKER:--gc-sections>")
endif()
