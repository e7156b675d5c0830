#pragma once

#include "nacre/pass.hpp"

namespace nacre {

/// The whole `nacre` command, with the passes of `registry`. Returns its exit status. It is in the
/// nacre::tool library, and unlike the core it prints.
int run_tool(int argc, const char* const* argv, const PassRegistry& registry = {});

}  // namespace nacre
