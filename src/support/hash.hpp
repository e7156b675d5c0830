#pragma once

#include <algorithm>
#include <cstdint>

namespace nacre {

/// A quick hash of a few words, for open-addressed tables.
class Hasher {
 public:
  static constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15ULL;

  void add(std::uint64_t word) {
    state_ = (state_ ^ word) * multiplier;
    state_ ^= state_ >> 32U;
  }
  /// Adds many 32-bit words. It mixes them in pairs, since each mixing must wait for the one before.
  template <class Word>
  void add_each(std::uint32_t count, Word word) {
    for (std::uint32_t i = 0; i < count; i += 2) add(std::uint64_t{word(i)} << 32U | word(std::min(i + 1, count - 1)));
  }
  std::uint32_t finish() const { return static_cast<std::uint32_t>(state_); }

 private:
  std::uint64_t state_ = 0x243f6a8885a308d3ULL;
};

}  // namespace nacre
