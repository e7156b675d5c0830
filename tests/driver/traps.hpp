// The shaders of tests/traps. Each one's header says what it catches and what must hold.
#pragma once

#include <string>
#include <vector>

#include "vulkan/run.hpp"

namespace nacre::test {

/// The file names that end in one of `extensions`, or all of them, in order.
std::vector<std::string> trap_names(const std::vector<std::string>& extensions = {});
inline std::vector<std::string> compute_trap_names() { return trap_names({".comp", ".spvasm"}); }

/// `flags` are glslang's. Assembly text takes none.
Module compile_trap(const std::string& name, const std::vector<std::string>& flags = {});

/// A compute trap's buffer, and its specialisation constants if it has any. Every fourth seed gives
/// extreme numbers, and 16 seeds in a row give every COUNT of spec_const_array.comp.
DriverInputs trap_inputs(std::uint32_t seed);
inline constexpr std::uint32_t trap_seeds = 16;

/// A line for each word that differs, or an empty string.
std::string differences(const Words& expected, const Words& actual);

/// "phi_swap.comp" as the name of a test.
inline constexpr auto trap_test_name = [](const auto& info) { return info.param.substr(0, info.param.find('.')); };

}  // namespace nacre::test
