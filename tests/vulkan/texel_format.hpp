#pragma once

#include "vulkan/driver.hpp"

namespace nacre::test {

struct TexelFormat {
  enum Reading : std::uint8_t { Float, Normalized, Integer };

  std::uint32_t components;
  std::uint32_t component_size;
  Reading reading;

  std::uint32_t size() const { return components * component_size; }
};

inline TexelFormat texel_format(ImageFormat format) {
  switch (format) {
#define NACRE_FORMAT(name, vulkan_name, components, size, reading) \
  case ImageFormat::name:                                          \
    return {components, size, TexelFormat::reading};
#include "vulkan/texel_formats.inc"
#undef NACRE_FORMAT
    default: throw CannotRun("an image format that the harness does not know");
  }
}

}  // namespace nacre::test
