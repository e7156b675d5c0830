#pragma once

#include <string>

namespace nacre::test {

/// The project's root.
std::string source_folder();

}  // namespace nacre::test
