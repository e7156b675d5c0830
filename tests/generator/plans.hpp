// What a generated program is put through.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "generator/generator.hpp"
#include "generator/trial.hpp"

namespace nacre::test {

struct Plan {
  std::string_view name;
  std::string_view help;
  Steps (*steps)(std::uint64_t seed, const PassRegistry& registry);

  /// The trial of the program with this seed.
  Trial trial(std::uint64_t seed, const GeneratorOptions& options = {}, const PassRegistry& registry = {}) const;
};

std::span<const Plan> plans();
/// Throws an Error if no plan has this name.
const Plan& plan_named(std::string_view name);

}  // namespace nacre::test
