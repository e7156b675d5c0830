add_executable(nacre_c_backend c_backend.cpp)
nacre_configure(nacre_c_backend)
target_link_libraries(nacre_c_backend PRIVATE nacre::nacre)
