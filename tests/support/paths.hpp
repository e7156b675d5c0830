#pragma once

#include <string>

namespace nacre::test {

/// The project's root.
std::string source_folder();
std::string build_folder();
/// The `nacre` command of this build.
inline std::string nacre_command() { return build_folder() + "/nacre"; }
std::string glslang_command();

}  // namespace nacre::test
