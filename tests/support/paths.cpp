// The only file that is compiled with a path in it, so that the others' objects can be cached.
#include "support/paths.hpp"

namespace nacre::test {

std::string source_folder() { return NACRE_SOURCE_DIR; }
std::string build_folder() { return NACRE_BINARY_DIR; }
std::string glslang_command() { return NACRE_GLSLANG; }

}  // namespace nacre::test
