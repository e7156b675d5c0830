#pragma once

#include <nacre/pass.hpp>

bool clamp_indices(nacre::Shader& shader, bool buffers_too);

/// Nacre's passes, and this one.
nacre::PassRegistry make_registry();
