// Who else can change the memory behind a pointer.
#pragma once

#include <cstdint>

#include "nacre/shader.hpp"

namespace nacre::opt {

enum class MemoryClass : std::uint8_t {
  ReadOnly,  ///< Nothing changes it while the shader runs.
  Owned,     ///< One variable's alone. Calls, barriers and unknown instructions may change it.
  Shared,    ///< Buffers and the like, any two of which may be the same memory.
  Unknown,   ///< Might be any variable whose address has been handed on.
};

/// For a pointer that pointer_root() gives.
MemoryClass classify_memory(Value root);

/// False only if two pointers are sure to name memory that does not overlap.
bool may_alias(Value a, Value b);

}  // namespace nacre::opt
