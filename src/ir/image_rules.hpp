#pragma once

#include "nacre/image.hpp"

namespace nacre {

/// What is wrong with the types of the operands that lowerings of images take apart, or null.
const char* find_image_fault(ImageAccess access);

}  // namespace nacre
