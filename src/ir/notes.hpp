#pragma once

#include "nacre/value.hpp"

namespace nacre {

/// Whether two lists of notes hold the same decorations in the same order. Names do not count.
bool same_decorations(Value first, Value other_first);

}  // namespace nacre
