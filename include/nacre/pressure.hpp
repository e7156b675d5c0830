// How much room a function's values need at once.
#pragma once

#include <cstdint>

#include "nacre/analysis.hpp"

namespace nacre {

/// The most 32-bit words that are live at one place (see nacre/liveness.hpp). A boolean or a narrow
/// number takes a word, and a logical pointer or a handle none. A register takes its whole size from
/// its declaration to its last access, so the figures are tightest before leaving SSA.
struct RegisterPressure {
  static constexpr std::string_view name = "register pressure";
  static constexpr Depends depends = Depends::Shader;
  explicit RegisterPressure(Function function);
  bool operator==(const RegisterPressure&) const = default;

  std::uint64_t peak = 0;
  /// Each kind's own peak. They may be at different places.
  std::uint64_t uniform_peak = 0;
  std::uint64_t divergent_peak = 0;
};

}  // namespace nacre
