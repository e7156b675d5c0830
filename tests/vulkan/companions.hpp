// The generated shaders that a vertex or fragment shader needs beside it.
#pragma once

#include "vulkan/port.hpp"

namespace nacre::test {

struct Companion {
  StageCode code;
  Port port;  ///< Its one storage buffer, with a record for each vertex.
};

/// A vertex shader that copies its buffer to the position, and to each input of a fragment shader.
Companion make_feeder(Inst fragment_entry, std::uint32_t binding);
/// A geometry shader that copies to its buffer each output that a vertex shader's code uses.
Companion make_capturer(const Uses& vertex_uses, std::uint32_t binding);

}  // namespace nacre::test
