// spirv-opt's flags, as aliases of Nacre's own. docs/spirv-opt.md has a row for each.
#pragma once

#include <span>

#include "command_line.hpp"

namespace nacre::tool {

struct SpirvOptFlag {
  enum class Kind : std::uint8_t {
    Alias,         ///< It stands for `meaning`, or for nothing where Nacre always does what it asks.
    WithLimit,     ///< The same, and it may have a number, in whose place Nacre uses a limit of its own.
    SpecDefaults,  ///< It stands for `meaning` once for each ID:VALUE in its value.
    FlagFile,      ///< It stands for the flags in a file.
    Refused,
  };

  std::string_view name;
  std::string_view meaning = {};
  Kind kind = Kind::Alias;
};

std::span<const SpirvOptFlag> spirv_opt_flags();
extern const Aliases spirv_opt_aliases;

}  // namespace nacre::tool
