#pragma once

#include <string>
#include <vector>

namespace nacre::test {

/// The project's own shaders, pass tests and generated programs, as SPIR-V or as text IR.
std::vector<std::string> fuzz_seeds(bool as_text);

}  // namespace nacre::test
