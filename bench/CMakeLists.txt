find_package(fmt REQUIRED)
find_library(SPIRV_TOOLS_OPT_LIBRARY SPIRV-Tools-opt REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(nacre_bench ${bench_sources})
nacre_configure(nacre_bench)
target_include_directories(nacre_bench PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(nacre_bench PRIVATE "${SPIRV_TOOLS_OPT_LIBRARY}" nacre_test_support fmt::fmt)

add_test(NAME Bench.RunsOnOwnShaders COMMAND nacre_bench --own --rounds 1)
set_tests_properties(Bench.RunsOnOwnShaders PROPERTIES LABELS bench)
