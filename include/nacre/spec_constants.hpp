// Values for specialisation constants, as users give them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "nacre/shader.hpp"

namespace nacre {

struct SpecValue {
  /// Its SpecId in decimal, or its name.
  std::string constant;
  /// "true", "false", "12", "-3", "0.5" or "1e-3". Hexadecimal, "0x1f", gives the bits.
  std::string value;

  /// Splits "ID=VALUE" or "NAME=VALUE". Throws an Error if there is no '='.
  static SpecValue parse(std::string_view assignment);
  bool operator==(const SpecValue&) const = default;
};

struct SpecBits {
  Inst constant;
  std::uint64_t bits;
};

/// The constants that `values` name, with their bits. Several may share a SpecId. Throws an Error
/// for an unknown id or name, and for a value that does not fit its constant's type.
std::vector<SpecBits> resolve_spec_values(const Shader& shader, const std::vector<SpecValue>& values);

}  // namespace nacre
