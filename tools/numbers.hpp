// Numbers within the values of flags.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <type_traits>

namespace nacre::tool {

/// No value unless all of `text` is a number that fits. An integer may be hexadecimal, after "0x".
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const char* const end = text.data() + text.size();
  std::from_chars_result result = {};
  if constexpr (std::is_integral_v<Number>) {
    const bool is_hexadecimal = text.starts_with("0x");
    result = std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), end, number, is_hexadecimal ? 16 : 10);
  } else {
    result = std::from_chars(text.data(), end, number);
  }
  return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace nacre::tool
