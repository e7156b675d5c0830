# A build of the nacre command with one more pass, and that pass's tests.
find_package(GTest REQUIRED)

add_library(clamp_indices OBJECT clamp_indices.cpp)
target_link_libraries(clamp_indices PUBLIC nacre::nacre)

add_executable(my_nacre main.cpp)
target_link_libraries(my_nacre PRIVATE clamp_indices nacre::tool)

add_executable(nacre_tutorial_tests test.cpp)
target_link_libraries(nacre_tutorial_tests PRIVATE clamp_indices nacre_test_support GTest::gtest_main)
target_compile_definitions(nacre_tutorial_tests PRIVATE CASES="${CMAKE_CURRENT_SOURCE_DIR}/tests")

add_test(NAME Tutorial.Cases COMMAND nacre_tutorial_tests)
add_test(NAME Tutorial.Command COMMAND my_nacre opt --passes=clamp-indices --check --verify --emit=ir
                                       "${CMAKE_CURRENT_SOURCE_DIR}/lookup.nacre" -o -)
set_tests_properties(Tutorial.Command PROPERTIES PASS_REGULAR_EXPRESSION "umin %i, 3u" FAIL_REGULAR_EXPRESSION "error")
set_tests_properties(Tutorial.Cases Tutorial.Command PROPERTIES LABELS examples)
