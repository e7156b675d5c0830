// The only file that is compiled with a path in it, so that the others' objects can be cached.
// The settings are for tests that have been carried to another machine.
#include "support/paths.hpp"

#include "support/setting.hpp"

namespace nacre::test {

std::string source_folder() { return setting("NACRE_SOURCE", NACRE_SOURCE_DIR); }
std::string build_folder() { return NACRE_BINARY_DIR; }
std::string glslang_command() { return setting("NACRE_GLSLANG", NACRE_GLSLANG); }

}  // namespace nacre::test
