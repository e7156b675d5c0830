// The generated shaders that a graphics stage needs beside it, to feed its inputs and capture its outputs.
#pragma once

#include "vulkan/port.hpp"

namespace nacre::test {

struct Companion {
  StageCode code;
  Port port;  ///< Its one storage buffer, with a record for each vertex.
};

struct Companions {
  std::vector<Companion> stages;
  std::uint32_t patch_size = 0;
};

/// Their buffers take the bindings from `first_binding` on. Throws CannotRun for a stage that the
/// harness cannot put in a pipeline.
Companions make_companions(Inst entry, const Uses& uses, std::uint32_t first_binding);

}  // namespace nacre::test
