// The text form of the IR. docs/text-ir.md describes it.
#pragma once

#include <string>
#include <string_view>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre {

std::string print_text(const Shader& shader);
/// One instruction, without a construct's contents, with the names that print_text gives.
std::string print_text(Value value);

/// Parses and validates. An error's place is "line:column".
Result<Shader> parse_text(std::string_view text);

}  // namespace nacre
