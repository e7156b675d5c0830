// Modifiers in text: `fadd.sat -|%a.yx|, %b` is three instructions on one line.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nacre/source.hpp"

namespace nacre::text {

inline constexpr std::string_view saturate_suffix = ".sat";

/// Whether `operand`, which nothing else uses, can be shown on the line of `user` with nothing lost:
/// as an operand with modifiers, or as the instruction of a saturated result.
bool can_share_line(Inst user, Value operand);

/// Appends `source`, whose base is called `base_name`.
void append_source(std::string& out, const Source& source, std::string_view base_name);

/// `base` with the lanes that "yx" names, or nothing if those are not lanes of it.
std::optional<Source> parse_swizzle(Value base, std::string_view letters);

}  // namespace nacre::text
