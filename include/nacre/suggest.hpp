#pragma once

#include <span>
#include <string>
#include <string_view>

namespace nacre {

/// The end of a message about a name that does not exist: "; did you mean 'inline'?", or nothing if
/// none of `names` is close to `mistyped`.
std::string did_you_mean(std::string_view mistyped, std::span<const std::string_view> names);

}  // namespace nacre
