// The difference between two texts, each a list of numbers that stand for lines.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nacre::tool {

/// Keep so many lines of the old text, drop so many, then add these.
struct Hunk {
  std::size_t kept = 0;
  std::size_t removed = 0;
  std::vector<std::uint32_t> added;
};

/// What follows the last hunk is kept.
std::vector<Hunk> find_difference(std::span<const std::uint32_t> before, std::span<const std::uint32_t> after);

}  // namespace nacre::tool
