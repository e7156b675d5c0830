add_library(nacre_fuzz_harness STATIC mutator.cpp seeds.cpp targets.cpp)
nacre_configure(nacre_fuzz_harness)
target_link_libraries(nacre_fuzz_harness PUBLIC nacre_test_generator)

# Every build compiles libFuzzer's entry points, so that they cannot rot. Only ./dev fuzz links them.
add_library(nacre_fuzz_entry OBJECT libfuzzer.cpp)
nacre_configure(nacre_fuzz_entry)
target_link_libraries(nacre_fuzz_entry PUBLIC nacre_fuzz_harness)
if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  target_compile_options(nacre PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth)
  add_executable(nacre_fuzz)
  target_link_libraries(nacre_fuzz PRIVATE nacre_fuzz_entry -fsanitize=fuzzer)
endif()
