#pragma once

#include "nacre/detail/pod_vector.hpp"

namespace nacre {

/// The working lists of readers and passes.
using detail::PodVector;

}  // namespace nacre
