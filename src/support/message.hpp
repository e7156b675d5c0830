// Builds messages, and carries errors from deep in a reader to its entry point.
#pragma once

#include <new>
#include <string>
#include <string_view>
#include <type_traits>

#include "nacre/error.hpp"

namespace nacre {

/// Joins strings, characters and integers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

/// Runs `body`, and returns the Error that it throws, if any, as a value.
template <class Body>
auto capture_errors(Body&& body) -> Result<decltype(body())> {
  try {
    return body();
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error("out of memory");
  }
}

}  // namespace nacre
