// The text form of the IR. docs/text-ir.md describes it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre {

std::string print_text(const Shader& shader);
/// One instruction, without a construct's contents, with the names that print_text gives.
std::string print_text(Value value);
/// For comparing a shader with its later self, not for parsing: values are numbered by their ids, so
/// an edit changes no other line. What `describe_location` gives stands in place of a source location.
std::string print_listing(const Shader& shader, const std::function<std::string(Inst)>& describe_location);

/// Parses and validates. An error's place is "line:column".
Result<Shader> parse_text(std::string_view text);

}  // namespace nacre
