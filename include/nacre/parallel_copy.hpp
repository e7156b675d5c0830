// Turns copies that happen at once into moves that happen in turn.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nacre {

/// Registers are the caller's own numbers.
struct Move {
  /// Holds a value while a cycle turns. It needs the type and divergence of the register that is
  /// moved into it, and is read once before it is next written.
  static constexpr std::uint32_t temporary = 0xffffffff;

  std::uint32_t to;
  std::uint32_t from;
  /// Whether the move widens a uniform register into a divergent one. The reverse is not possible.
  bool widens = false;

  bool operator==(const Move&) const = default;
};

/// The fewest moves that do what `copies` do at once. No two copies may have the same destination.
/// A source is read from its own register unless a cycle has overwritten that, and a uniform value is
/// never read back from a divergent register.
std::vector<Move> sequence_parallel_copy(std::span<const Move> copies);

}  // namespace nacre
