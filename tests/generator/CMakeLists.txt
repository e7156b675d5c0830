file(GLOB generator_sources CONFIGURE_DEPENDS *.cpp)
add_library(nacre_test_generator STATIC ${generator_sources})
nacre_configure(nacre_test_generator)
target_link_libraries(nacre_test_generator PUBLIC nacre_test_support)
