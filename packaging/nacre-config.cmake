include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/nacre-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/NacreShaders.cmake")
