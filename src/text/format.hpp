// What the printer and the parser must agree on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "nacre/shader.hpp"

namespace nacre::text {

inline constexpr unsigned format_version = 1;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_name_char(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Appends `text` in quotes, with control characters escaped.
void append_quoted(std::string& out, std::string_view text);
/// The characters of a quoted string, or nothing if an escape is bad.
std::optional<std::string> unquote(std::string_view quoted);

/// "bool", "u32", "i16", "f64". Empty for a scalar that needs the general form.
std::string scalar_type_name(Type type);
Type scalar_type_named(const Shader& shader, std::string_view name);

/// "true", "-1", "7u", "0.5", "3u8", "1.5f16". Empty for a value that must be given by its bits.
std::string format_scalar(Type type, std::uint64_t bits);
/// The constant that format_scalar() would print so, or no value. Integers may be in hexadecimal.
Value parse_scalar(const Shader& shader, std::string_view word);
/// A decimal or hexadecimal number with no sign or suffix.
std::optional<std::uint64_t> parse_unsigned(std::string_view word);

/// The construct that a "break" with no label leaves, or the one that another exit moves within.
Inst default_construct(Op exit, Region from);

}  // namespace nacre::text
