// Results as JSON. In a name that is not UTF-8, each bad byte becomes U+FFFD.
#pragma once

#include "history.hpp"
#include "measures.hpp"

namespace nacre::tool {

std::string to_json(const std::vector<MeasuredShader>& shaders);
std::string to_json(const Comparison& comparison);
/// What explain_page.html reads.
std::string to_json(const History& history, const std::string& title);

}  // namespace nacre::tool
